//! Writes zips with the header fields of each tool that teachers meet.

#[derive(Clone, Copy)]
pub struct Maker {
    host: u8,
    flags: u16,
    pub method: u16,
}

const HAS_DESCRIPTOR: u16 = 1 << 3;
const IS_UTF8: u16 = 1 << 11;

pub const MOODLE: Maker = Maker { host: 6, flags: HAS_DESCRIPTOR | IS_UTF8, method: 0 };
pub const EXPLORER: Maker = Maker { host: 0, flags: 0, method: 0 };
/// As on Linux and macOS.
pub const UNIX: Maker = Maker { host: 3, flags: 0, method: 0 };

impl Maker {
    /// An entry whose contents start with "->" is a link.
    pub fn zip(self, entries: &[(impl AsRef<[u8]>, impl AsRef<[u8]>)]) -> Vec<u8> {
        let (mut zip, mut directory) = (Vec::new(), Vec::new());
        for (name, contents) in entries {
            let (name, contents) = (name.as_ref(), contents.as_ref());
            let link = contents.strip_prefix(b"->");
            let contents = link.unwrap_or(contents);
            let mode = if link.is_some() { 0o120777 } else { 0o100644 };

            let start = halves(&[20, self.flags, self.method, 0, 0x21]);
            let sizes = words(&[crc32(contents), contents.len() as u32, contents.len() as u32]);
            let lengths = halves(&[name.len() as u16, 0]);
            let place = [halves(&[0, 0, 0]), words(&[mode << 16, zip.len() as u32])].concat();
            directory.extend(
                [b"PK\x01\x02", &[20, self.host][..], &start, &sizes, &lengths, &place, name]
                    .concat(),
            );
            zip.extend(match self.flags & HAS_DESCRIPTOR {
                0 => [b"PK\x03\x04", &start[..], &sizes, &lengths, name, contents].concat(),
                _ => [
                    b"PK\x03\x04",
                    &start[..],
                    &[0; 12],
                    &lengths,
                    name,
                    contents,
                    b"PK\x07\x08",
                    &sizes,
                ]
                .concat(),
            });
        }
        let count = entries.len() as u16;
        let place = words(&[directory.len() as u32, zip.len() as u32]);
        [&zip[..], &directory, b"PK\x05\x06", &halves(&[0, 0, count, count]), &place, &[0, 0]]
            .concat()
    }
}

fn halves(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn crc32(bytes: &[u8]) -> u32 {
    let step = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xedb8_8320 } else { crc >> 1 };
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
}
