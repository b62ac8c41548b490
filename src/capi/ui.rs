//! `ui.h` and `ui_pointer.h`.

use super::k::CGame;
use crate::game::ui;

#[unsafe(no_mangle)]
extern "C" fn render(game: CGame) {
    // Through C's own buffer, so that it stays in order with the caller's `printf`.
    for byte in ui::picture(&game.into()).bytes() {
        // SAFETY: `putchar` has no preconditions.
        unsafe { libc::putchar(byte.into()) };
    }
}

/// Becomes the `render` of `ui_pointer.o`.
#[unsafe(no_mangle)]
extern "C" fn render_pointer(game: Option<&CGame>) {
    game.inspect(|&&game| render(game));
}
