//! A hotel that stores each booking as a line of JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Booking {
    guest_name: String,
    rooms: Vec<Room>,
    payment: Payment,
    extras: BTreeMap<String, u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Room {
    beds: u8,
    floor: Option<i8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Payment {
    OnArrival,
    Card { last_digits: u16 },
    Voucher(String),
}

#[derive(Default)]
pub struct Hotel {
    lines: Vec<String>,
}

impl Hotel {
    pub fn store(&mut self, booking: &Booking, has_bug: bool) {
        let mut booking = booking.clone();
        if has_bug && booking.payment != Payment::OnArrival {
            // The fault: for a paid booking, the ground floor is taken for no wish at all.
            for room in &mut booking.rooms {
                room.floor = room.floor.filter(|floor| *floor != 0);
            }
        }
        self.lines.push(serde_json::to_string(&booking).expect("a booking is JSON"));
    }

    pub fn last_booking(&self) -> Option<Booking> {
        serde_json::from_str(self.lines.last()?).ok()
    }
}
