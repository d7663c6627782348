//! A sample as bytes, for the journal. In the dev profile JSON would cost more than the run.

use crate::sample::domain::Value;

const INT: u8 = 0;
const LIST: u8 = 1;
const VARIANT: u8 = 2;
/// Any other value, after the length of its JSON.
const JSON: u8 = 3;

pub(super) fn pack_number(number: u64, bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(&number.to_le_bytes());
}

pub(super) fn pack(value: &Value, bytes: &mut Vec<u8>) {
    match value {
        Value::Int(int) => {
            bytes.push(INT);
            return bytes.extend_from_slice(&int.to_le_bytes());
        }
        Value::List(_) => bytes.push(LIST),
        Value::Variant(row, _) => {
            bytes.push(VARIANT);
            pack_number(*row as u64, bytes);
        }
        other => {
            let json = serde_json::to_vec(other).unwrap_or_default();
            bytes.push(JSON);
            pack_number(json.len() as u64, bytes);
            return bytes.extend(json);
        }
    }
    pack_number(value.children().len() as u64, bytes);
    value.children().iter().for_each(|child| pack(child, bytes));
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

pub(super) fn unpack_number(bytes: &mut &[u8]) -> Option<u64> {
    take(bytes).map(u64::from_le_bytes)
}

pub(super) fn unpack(bytes: &mut &[u8]) -> Option<Value> {
    let children = |bytes: &mut &[u8]| {
        (0..unpack_number(bytes)?).map(|_| unpack(bytes)).collect::<Option<_>>()
    };
    match take(bytes)? {
        [INT] => Some(Value::Int(i128::from_le_bytes(take(bytes)?))),
        [LIST] => Some(Value::List(children(bytes)?)),
        [VARIANT] => Some(Value::Variant(unpack_number(bytes)? as usize, children(bytes)?)),
        _ => {
            let length = unpack_number(bytes)? as usize;
            serde_json::from_slice(bytes.split_off(..length)?).ok()
        }
    }
}

#[test]
fn a_value_comes_back_whole_or_not_at_all() {
    let list =
        Value::List(vec![Value::Int(i128::MIN), Value::Float(-0.5), Value::List(Vec::new())]);
    let (value, mut bytes) = (Value::Variant(7, vec![list, Value::Int(3)]), Vec::new());
    pack(&value, &mut bytes);
    assert_eq!(unpack(&mut &bytes[..]), Some(value));
    assert!((0..bytes.len()).all(|end| unpack(&mut &bytes[..end]).is_none()));
}
