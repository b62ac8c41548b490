//! Writes a zip archive whose entries are stored as they are.

/// 1 January 1980, so that the same report gives the same bytes.
const DATE: u16 = 0x21;

pub fn archive(files: &[(&str, String)]) -> Vec<u8> {
    let (mut bytes, mut directory) = (Vec::new(), Vec::new());
    for (name, contents) in files {
        let (offset, size) = (bytes.len() as u32, contents.len() as u32);
        // The version needed, flags, method, time and date; the sizes; the lengths of name and extras.
        let common = [
            halves(&[20, 0, 0, 0, DATE]),
            words(&[crc32(contents.as_bytes()), size, size]),
            halves(&[name.len() as u16, 0]),
        ]
        .concat();
        bytes.extend([b"PK\x03\x04", &common[..], name.as_bytes(), contents.as_bytes()].concat());
        // No comment, disk or attributes.
        let place = [halves(&[0, 0, 0]), words(&[0, offset])].concat();
        directory
            .extend([b"PK\x01\x02", &halves(&[20])[..], &common, &place, name.as_bytes()].concat());
    }
    let count = files.len() as u16;
    let end = [
        halves(&[0, 0, count, count]),
        words(&[directory.len() as u32, bytes.len() as u32]),
        halves(&[0]),
    ];
    [&bytes[..], &directory, b"PK\x05\x06", &end.concat()].concat()
}

fn halves(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0xedb8_8320);
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}
