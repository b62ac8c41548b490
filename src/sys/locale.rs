//! The C library's widths of characters.

unsafe extern "C" {
    fn wcwidth(c: libc::wchar_t) -> libc::c_int;
}

/// A character that the library does not know takes one column, and so does any on a system that
/// has no `C.UTF-8` locale.
pub fn columns(text: &str) -> usize {
    // SAFETY: the locale is this thread's alone, and is freed once the old one is back. A null one
    // changes nothing.
    unsafe {
        let utf8 = libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), std::ptr::null_mut());
        let before = libc::uselocale(utf8);
        let columns = text.chars().map(|c| usize::try_from(wcwidth(c as _)).unwrap_or(1)).sum();
        libc::uselocale(before);
        if !utf8.is_null() {
            libc::freelocale(utf8);
        }
        columns
    }
}
