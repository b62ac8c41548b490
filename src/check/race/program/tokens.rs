//! Just enough of C's grammar to edit a copy of a source. Nothing that is read here is believed
//! until the compiler has accepted the edit, and a run has shown what it does.

use crate::check::intake::source::{Edit, SourceFile, Sources};
use crate::text;

/// Words that start a statement which declares nothing, or nothing that C leaves unset.
const NO_DECLARATION: [&str; 10] =
    ["case", "do", "else", "extern", "goto", "register", "return", "sizeof", "static", "typedef"];

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a [u8],
    /// The index of its file among the sources, and where in that file it starts.
    pub file: usize,
    pub offset: usize,
    pub line: usize,
    is_in_directive: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    fn is_name(&self) -> bool {
        self.text[0].is_ascii_alphabetic() || self.text[0] == b'_'
    }

    pub fn name(&self) -> String {
        text::readable(self.text)
    }

    pub fn replaced(&self, text: impl Into<String>) -> Edit {
        Edit {
            file: self.file,
            bytes: self.offset..self.offset + self.text.len(),
            text: text.into(),
        }
    }

    pub fn preceded_by(&self, text: impl Into<String>) -> Edit {
        Edit { file: self.file, bytes: self.offset..self.offset, text: text.into() }
    }
}

/// The tokens of all the files, without comments.
pub fn tokens(sources: &Sources) -> Vec<Token<'_>> {
    let mut all = Vec::new();
    for (file, SourceFile { bytes, .. }) in sources.files.iter().enumerate() {
        let (mut offset, mut line, mut is_in_directive) = (0, 1, false);
        while offset < bytes.len() {
            let text = &bytes[offset..][..length(&bytes[offset..])];
            match text {
                b"\n" | b"\r" | b"\r\n" => is_in_directive = false,
                [b'/', b'/' | b'*', ..] | [..=b' ' | b'\\' | 0x80.., ..] => {}
                _ => {
                    is_in_directive |= text == b"#";
                    all.push(Token { text, file, offset, line, is_in_directive });
                }
            }
            line += text.iter().filter(|&&byte| byte == b'\n').count() + usize::from(text == b"\r");
            offset += text.len();
        }
    }
    all
}

/// Of the word, comment, literal or single sign that `rest` starts with.
fn length(rest: &[u8]) -> usize {
    let until = |ends: fn(&u8) -> bool| rest.iter().position(ends).unwrap_or(rest.len());
    match rest {
        [b'/', b'/', ..] => until(|byte| b"\r\n".contains(byte)),
        [b'/', b'*', inner @ ..] => {
            inner.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4)
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut end = 1;
            while rest.get(end).is_some_and(|byte| byte != quote && *byte != b'\n') {
                end += if rest[end] == b'\\' { 2 } else { 1 };
            }
            rest.len().min(end + 1)
        }
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\n', ..] | [b'\r', b'\n', ..] => 2,
        _ => until(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').max(1),
    }
}

/// The name in each call of a function.
pub fn calls<'a>(tokens: &[Token<'a>], function: &str) -> Vec<Token<'a>> {
    let is_call = |pair: &&[Token]| pair[0].is(function) && pair[1].is("(");
    tokens.windows(2).filter(is_call).map(|pair| pair[0]).collect()
}

pub struct Function<'a> {
    /// The last word of its type.
    pub result: Token<'a>,
    pub name: Token<'a>,
    pub parameters: Vec<Token<'a>>,
    /// With its braces.
    pub body: Vec<Token<'a>>,
}

pub fn functions<'a>(tokens: &[Token<'a>]) -> Vec<Function<'a>> {
    let code = Vec::from_iter(tokens.iter().copied().filter(|token| !token.is_in_directive));
    let (mut functions, mut at) = (Vec::new(), 0);
    while at < code.len() {
        let end = past(&code, at);
        if at > 0 && code[at].is("(") && code.get(end).is_some_and(|next| next.is("{")) {
            let is_last_word = |pair: &&[Token]| pair[0].is_name() && pair[1].is_any(&[",", ")"]);
            let parameters = code[at..end].windows(2).filter(is_last_word).map(|pair| pair[0]);
            functions.push(Function {
                result: code[at.saturating_sub(2)],
                name: code[at - 1],
                parameters: parameters.filter(|word| !word.is("void")).collect(),
                body: code[end..past(&code, end)].into(),
            });
        }
        at = end;
    }
    functions
}

/// The index after the token `at`, or after the bracket that closes it.
fn past(tokens: &[Token], at: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(at) {
        depth +=
            i32::from(token.is_any(&["(", "[", "{"])) - i32::from(token.is_any(&[")", "]", "}"]));
        if depth <= 0 {
            return index + 1;
        }
    }
    tokens.len()
}

impl<'a> Function<'a> {
    /// The edits that make it return `value` wherever it returns none.
    pub fn returning(&self, value: &str) -> Vec<Edit> {
        let bare = self.body.windows(2).filter(|pair| pair[0].is("return") && pair[1].is(";"));
        let at_end = self.body.last().map(|brace| brace.preceded_by(format!(" return {value}; ")));
        bare.map(|pair| pair[1].preceded_by(format!(" {value}"))).chain(at_end).collect()
    }

    /// Whether it calls `other` for more than a statement of its own.
    pub fn uses_value_of(&self, other: &Function) -> bool {
        let starts_statement = |token: &Token| token.is_any(&[";", "{", "}", ")", "else"]);
        self.body
            .windows(2)
            .any(|pair| pair[1].text == other.name.text && !starts_statement(&pair[0]))
    }

    /// The name of each local variable that has no initialiser, and the `,` or `;` after it.
    pub fn unset_variables(&self) -> Vec<(Token<'a>, Token<'a>)> {
        let (body, mut found, mut at) = (&self.body, Vec::new(), 1);
        while at < body.len() {
            let before = body[at - 1];
            if body[at].is("{") && !before.is_any(&[")", "else", "do", ";", "{", "}", ":"]) {
                // The members of a struct, or an initialiser.
                at = past(body, at);
                continue;
            }
            if before.is_any(&[";", "{", "}"]) {
                found.extend(unset_in_declaration(&body[at..]));
            }
            at += 1;
        }
        found
    }
}

/// Nothing unless the `statement` starts with a type and a name.
fn unset_in_declaration<'a>(statement: &[Token<'a>]) -> Vec<(Token<'a>, Token<'a>)> {
    let words = statement.iter().take_while(|token| token.is_name() || token.is("*")).count();
    if words < 2
        || statement[0].is("*")
        || statement[..words].iter().any(|word| word.is_any(&NO_DECLARATION))
    {
        return Vec::new();
    }
    let (mut found, mut name, mut at) = (Vec::new(), None, words - 1);
    let mut is_unset = true;
    while let Some(&token) = statement.get(at) {
        if token.is_any(&[",", ";"]) {
            if is_unset {
                found.extend(name.map(|name| (name, token)));
            }
            (name, is_unset) = (None, true);
        }
        if token.is_any(&[";", ")", "}"]) {
            break;
        }
        is_unset &= !token.is_any(&["=", "(", "{"]);
        name = if token.is_name() { Some(token) } else { name };
        at = past(statement, at);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_local_variables_without_a_value_are_unset() {
        let source = "#define BEGIN {\nint global; struct s { int member; };\n\
                      int f(int a, char b[], long c) { /* int gone; */ int x, y = g(1, 2), *z[a][2];\n\
                      static int kept; struct s car; struct t { int inner; }; a *= 2; *b = '}';\n\
                      if (a) { size_t n; return n; } else a = 1; puts(\"int no;\"); }";
        let sources = Sources::of_text(source);
        let [function] = &functions(&tokens(&sources))[..] else { panic!() };
        let unset =
            function.unset_variables().into_iter().map(|(name, _)| (name.name(), name.line));
        let expected = [("x", 3), ("z", 3), ("car", 4), ("n", 5)];
        assert_eq!(Vec::from_iter(unset), expected.map(|(name, line)| (name.into(), line)));
        assert_eq!(Vec::from_iter(function.parameters.iter().map(Token::name)), ["a", "c"]);
    }
}
