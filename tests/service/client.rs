//! An async client of the service: smol's sockets, or tokio's with `--features tokio`.

use std::io;
use std::net::SocketAddr;

#[cfg(not(feature = "tokio"))]
use smol::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};
#[cfg(feature = "tokio")]
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

pub struct Client {
    stream: BufReader<TcpStream>,
    /// Each request starts with this, as an HTTP request would carry a header.
    request_id: String,
}

impl Client {
    pub async fn connect(address: SocketAddr, request_id: String) -> io::Result<Self> {
        Ok(Self { stream: BufReader::new(TcpStream::connect(address).await?), request_id })
    }

    pub async fn ask(&mut self, request: &[&str]) -> io::Result<Option<String>> {
        let line = format!("{}\t{}\n", self.request_id, request.join("\t"));
        self.stream.get_mut().write_all(line.as_bytes()).await?;
        let mut answer = String::new();
        self.stream.read_line(&mut answer).await?;
        Ok(answer.trim_end_matches('\n').strip_prefix('+').map(String::from))
    }
}
