//! The service under test: a key-value store that speaks one line at a time over TCP.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

type Store = Arc<Mutex<BTreeMap<(String, String), String>>>;

/// Serves on a free port until the process ends.
pub fn start() -> io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let (address, store) = (listener.local_addr()?, Store::default());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let store = Arc::clone(&store);
            thread::spawn(move || serve(&stream, &store));
        }
    });
    Ok(address)
}

fn serve(mut stream: &TcpStream, store: &Store) -> io::Result<()> {
    let mut folds_keys = false;
    for line in BufReader::new(stream).lines() {
        let line = line?;
        let (request_id, request) = line.split_once('\t').unwrap_or_default();
        let request: Vec<_> = request.split('\t').collect();
        // One server works for every scenario. The span tells which of them this request is for.
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("request", scenario_id = request_id).entered();
        #[cfg(feature = "tracing")]
        tracing::info!("serving {}", request.join(" "));
        #[cfg(not(feature = "tracing"))]
        println!("serving {} for {request_id}", request.join(" "));
        let mut store = store.lock().expect("no request panics");
        let slot = |bucket: &str, key: &str| {
            (bucket.to_owned(), if folds_keys { key.to_lowercase() } else { key.to_owned() })
        };
        let mut answer = Some("ok".to_owned());
        match request[..] {
            ["fold"] => folds_keys = true,
            ["put", bucket, key, value] => drop(store.insert(slot(bucket, key), value.into())),
            ["get", bucket, key] => answer = store.get(&slot(bucket, key)).cloned(),
            ["delete", bucket, key] => answer = store.remove(&slot(bucket, key)),
            ["export", bucket] => {
                let entries = store.iter().filter(|((of, _), _)| of == bucket);
                let entries: BTreeMap<_, _> = entries.map(|((_, key), it)| (key, it)).collect();
                answer = Some(serde_json::to_string(&entries)?);
            }
            _ => answer = None,
        }
        stream.write_all(answer.map_or("-\n".into(), |text| format!("+{text}\n")).as_bytes())?;
    }
    Ok(())
}
