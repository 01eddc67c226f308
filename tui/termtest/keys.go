package termtest

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// encode gives the bytes that xterm sends for a key, without any of the keyboard
// extensions that tmux and older terminals lack.
func encode(key string) (string, bool) {
	key, ctrl := strings.CutPrefix(key, "ctrl+")
	key, alt := strings.CutPrefix(key, "alt+")
	key, shift := strings.CutPrefix(key, "shift+")
	modifiers := 1 + bit(shift, 1) + bit(alt, 2) + bit(ctrl, 4)

	if final, ok := map[string]string{"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F"}[key]; ok {
		if modifiers == 1 {
			return "\x1b[" + final, true
		}
		return fmt.Sprintf("\x1b[1;%d%s", modifiers, final), true
	}
	if number, ok := map[string]int{"insert": 2, "delete": 3, "pgup": 5, "pgdown": 6}[key]; ok {
		if modifiers == 1 {
			return fmt.Sprintf("\x1b[%d~", number), true
		}
		return fmt.Sprintf("\x1b[%d;%d~", number, modifiers), true
	}
	if char, ok := map[string]string{"enter": "\r", "tab": "\t", "esc": "\x1b", "backspace": "\x7f", "space": " "}[key]; ok {
		key = char
	}
	switch {
	case shift:
		return "\x1b[Z", key == "\t" && !ctrl && !alt
	case utf8.RuneCountInString(key) != 1:
		return "", false
	case ctrl && (key == " " || key[0] >= '@' && key[0] <= 'z'):
		key = string(rune(key[0] & 0x1f))
	case ctrl:
		return "", false
	}
	if alt {
		key = "\x1b" + key
	}
	return key, true
}

func bit(set bool, value int) int {
	if set {
		return value
	}
	return 0
}
