//! A one-line text field.

use counterstack_shared::text;
use macroquad::input::KeyCode;
use macroquad::math::Rect;

use super::{Id, Intent, Ui};
use crate::input::Input;
use crate::paint::{Cut, Style, theme};
use crate::platform::{self, Typed, Typing};

pub(crate) struct Field {
    chars: Vec<char>,
    cursor: usize,
    /// Whether all of it is selected, so that typing replaces it.
    selected: bool,
    max_chars: usize,
}

impl Field {
    /// What it starts with is selected.
    pub(crate) fn new(text: &str, max_chars: usize) -> Self {
        let chars: Vec<char> = text.chars().take(max_chars).collect();
        Self {
            cursor: chars.len(),
            selected: !chars.is_empty(),
            chars,
            max_chars,
        }
    }

    pub(crate) fn text(&self) -> String {
        self.chars.iter().collect()
    }

    pub(crate) fn set(&mut self, text: &str) {
        *self = Self {
            selected: false,
            ..Self::new(&text::plain(text, self.max_chars), self.max_chars)
        };
    }

    fn insert(&mut self, text: &str) {
        if self.selected {
            self.set("");
        }
        for c in text.chars().take(self.max_chars - self.chars.len()) {
            self.chars.insert(self.cursor, c);
            self.cursor += 1;
        }
    }

    fn edit(&mut self, key: KeyCode, command: bool) {
        match key {
            KeyCode::Backspace | KeyCode::Delete if self.selected || command => self.set(""),
            KeyCode::Backspace if self.cursor > 0 => {
                self.cursor -= 1;
                self.chars.remove(self.cursor);
            }
            KeyCode::Delete if self.cursor < self.chars.len() => _ = self.chars.remove(self.cursor),
            KeyCode::Home => self.move_to(0),
            KeyCode::End => self.move_to(self.chars.len()),
            KeyCode::A if command => self.selected = true,
            _ => {}
        }
    }

    fn move_to(&mut self, cursor: usize) {
        self.cursor = cursor;
        self.selected = false;
    }
}

impl Ui {
    /// Returns whether Enter was pressed in it.
    pub(crate) fn field(&mut self, id: Id, rect: Rect, field: &mut Field, hint: &str) -> bool {
        let response = self.control(id, rect);
        self.frame(rect, response, theme::well());
        let place = self.canvas.in_points(rect);
        let has_focus = response.focused && !self.by_touch;
        let typing = Typing {
            id,
            place,
            text: field.text(),
            hint,
            max_chars: field.max_chars,
            has_focus,
        };
        if let Some(Typed {
            text,
            entered,
            took_focus,
        }) = self.live.then(|| platform::edit_text(&typing)).flatten()
        {
            *field = Field {
                selected: false,
                ..Field::new(&text, field.max_chars)
            };
            self.focus = if took_focus { Some(id) } else { self.focus };
            return entered;
        }
        if response.focused {
            self.type_into(field);
        }
        let inner = rect.inset(14.0, 0.0);
        let style = Style::body(17.0);
        let width = |chars: &[char]| style.width(&String::from_iter(chars));
        // Long text scrolls, so that the cursor stays in sight.
        let first = (0..field.cursor)
            .find(|&first| width(&field.chars[first..field.cursor]) <= inner.w)
            .unwrap_or(0);
        let last = (field.cursor..=field.chars.len())
            .take_while(|&last| width(&field.chars[first..last]) <= inner.w)
            .last()
            .unwrap_or(field.cursor);
        if self.clicked(rect) {
            let before_pointer = (first..=last).take_while(|&at| {
                inner.x + width(&field.chars[first..at]) < self.pointer.at.x + 4.0
            });
            field.move_to(before_pointer.last().unwrap_or(first));
        }
        let line = inner.inset(0.0, rect.h / 2.0 - 12.0);
        if response.focused && field.selected {
            self.canvas.rounded(
                Rect {
                    w: width(&field.chars[first..last]),
                    ..line
                }
                .inset(-2.0, 0.0),
                3.0,
                theme::line(),
            );
        } else if response.focused && self.now.subsec_millis() < 650 {
            self.canvas.fill(
                Rect {
                    x: line.x + width(&field.chars[first..field.cursor]),
                    w: 2.0,
                    ..line
                },
                theme::accent(),
            );
        }
        if field.chars.is_empty() {
            self.canvas.text(
                inner.inset(4.0, 0.0),
                hint,
                style.color(theme::muted().with_alpha(0.7)),
            );
        }
        self.canvas
            .text(inner, &String::from_iter(&field.chars[first..last]), style);
        response.activated && !self.clicked(rect)
    }

    /// A field with its label on the left.
    pub(crate) fn labelled_field(
        &mut self,
        id: Id,
        mut rect: Rect,
        label: &str,
        field: &mut Field,
    ) -> bool {
        self.canvas.text(
            rect.cut_left(130.0, 0.0).inset(16.0, 0.0),
            label,
            Style::body(16.0),
        );
        self.field(id, rect, field, "")
    }

    fn type_into(&mut self, field: &mut Field) {
        for event in self.events.clone() {
            match event {
                Input::Char(c) => field.insert(c.encode_utf8(&mut [0; 4])),
                Input::KeyDown {
                    key: KeyCode::V,
                    command: true,
                    ..
                }
                | Input::KeyDown {
                    key: KeyCode::Insert,
                    shift: true,
                    ..
                } => {
                    field.insert(&text::plain(&self.inbox.paste(""), field.max_chars));
                }
                Input::KeyDown {
                    key: key @ (KeyCode::C | KeyCode::X),
                    command: true,
                    ..
                } if field.selected => {
                    platform::copy(&field.text());
                    (key == KeyCode::X).then(|| field.set(""));
                }
                Input::KeyDown { key, command, .. } => field.edit(key, command),
                _ => {}
            }
        }
        // At either end the arrows leave the field.
        if field.cursor > 0 && self.take(Intent::Left) {
            field.move_to(field.cursor - 1);
        } else if (field.selected || field.cursor < field.chars.len()) && self.take(Intent::Right) {
            field.move_to(field.chars.len().min(field.cursor + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_replaces_the_selection_and_stops_at_the_limit() {
        let mut field = Field::new("old", 4);
        field.insert("ねこ");
        field.edit(KeyCode::Home, false);
        field.insert("abc");
        assert_eq!(field.text(), "abねこ");
        field.edit(KeyCode::Delete, false);
        field.edit(KeyCode::Backspace, false);
        assert_eq!(field.text(), "aこ");
    }
}
