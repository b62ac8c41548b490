//! Writes zip archives. It packs nothing: an entry is stored, or comes packed already.

use std::io::{self, Read, Write};

pub const STORED: u16 = 0;
/// 1 January 1980, so that the same report gives the same bytes.
const DATE: u16 = 0x21;
pub const UTF8_FLAG: u16 = 1 << 11;
/// Unix, and version 2.0. Debian's `unzip` heeds [`UTF8_FLAG`] only from there.
const MADE_BY: u16 = 3 << 8 | 20;
const REGULAR_FILE: u32 = 0o100644 << 16;

/// What a zip says about an entry's bytes.
#[derive(Clone, Copy)]
pub struct Contents {
    pub method: u16,
    pub crc: u32,
    pub packed_bytes: u64,
    pub bytes: u64,
}

/// For up to 65,535 entries and 4 GiB.
pub struct Writer<W> {
    out: W,
    written: u32,
    directory: Vec<u8>,
    count: u16,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W) -> Self {
        Self { out, written: 0, directory: Vec::new(), count: 0 }
    }

    pub fn add(&mut self, name: &str, contents: Contents, packed: impl Read) -> io::Result<()> {
        let Contents { method, crc, packed_bytes, bytes } = contents;
        // The version needed, flags, method, time and date; the sizes; the lengths of name and extras.
        let common = [
            halves(&[20, UTF8_FLAG, method, 0, DATE]),
            words(&[crc, packed_bytes as u32, bytes as u32]),
            halves(&[name.len() as u16, 0]),
        ]
        .concat();
        // No comment, disk or internal attributes.
        let place = [halves(&[0, 0, 0]), words(&[REGULAR_FILE, self.written])].concat();
        self.directory.extend(
            [b"PK\x01\x02", &halves(&[MADE_BY])[..], &common, &place, name.as_bytes()].concat(),
        );
        let header = [b"PK\x03\x04", &common[..], name.as_bytes()].concat();
        self.written +=
            io::copy(&mut header.chain(packed.take(packed_bytes)), &mut self.out)? as u32;
        self.count += 1;
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<W> {
        let Self { count, written, ref directory, .. } = self;
        let end = [
            halves(&[0, 0, count, count]),
            words(&[directory.len() as u32, written]),
            halves(&[0]),
        ];
        self.out.write_all(&[&directory[..], b"PK\x05\x06", &end.concat()].concat())?;
        self.out.flush().map(|()| self.out)
    }
}

/// An archive of texts, each with its name.
pub fn archive(files: impl IntoIterator<Item = (impl AsRef<str>, String)>) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    for (name, text) in files {
        let bytes = text.len() as u64;
        let contents =
            Contents { method: STORED, crc: crc32(0, text.as_bytes()), packed_bytes: bytes, bytes };
        writer.add(name.as_ref(), contents, text.as_bytes()).expect("a vector takes any write");
    }
    writer.finish().expect("a vector takes any write")
}

fn halves(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Goes on from the checksum of the bytes `before`, which is 0 at the start.
pub fn crc32(before: u32, bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    !bytes.iter().fold(!before, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}
