//! The first eight bytes in each direction. They never change shape, so any two releases can
//! explain a mismatch.

use std::io;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};

use super::codec::WireError;

/// The newest version of the protocol.
pub const VERSION: u16 = 1;

/// A server with a certificate greets with this in place of a version, if a client on another
/// machine has come without TLS. The client has then sent no secret yet, and can dial again.
pub const USE_TLS: u16 = u16::MAX;

/// Lower case, unlike every HTTP method, so one byte tells a client from a browser.
const MAGIC: &[u8] = b"ttt:";
/// Makes a line-based service on the wrong port answer at once instead of waiting for more.
const END: &[u8] = b"\r\n";

/// Sends the greeting, which names the version that we speak.
pub async fn write_greeting(to: &mut (impl AsyncWrite + Unpin), version: u16) -> io::Result<()> {
    to.write_all(&[MAGIC, &version.to_be_bytes(), END].concat()).await?;
    to.flush().await
}

/// Returns the version that the other end speaks.
pub async fn read_greeting(from: &mut (impl AsyncRead + Unpin)) -> Result<u16, WireError> {
    expect(from, MAGIC).await?;
    let version = from.read_u16().await?;
    expect(from, END).await?;
    Ok(version)
}

/// Reads a byte at a time, so that a stranger is known by the first wrong one.
async fn expect(from: &mut (impl AsyncRead + Unpin), bytes: &[u8]) -> Result<(), WireError> {
    for &byte in bytes {
        if from.read_u8().await? != byte {
            return Err(WireError::NotTtt);
        }
    }
    Ok(())
}
