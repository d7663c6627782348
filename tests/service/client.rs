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

pub struct Client(BufReader<TcpStream>);

impl Client {
    pub async fn connect(address: SocketAddr) -> io::Result<Self> {
        Ok(Self(BufReader::new(TcpStream::connect(address).await?)))
    }

    pub async fn ask(&mut self, request: &[&str]) -> io::Result<Option<String>> {
        self.0.get_mut().write_all((request.join("\t") + "\n").as_bytes()).await?;
        let mut answer = String::new();
        self.0.read_line(&mut answer).await?;
        Ok(answer.trim_end_matches('\n').strip_prefix('+').map(String::from))
    }
}
