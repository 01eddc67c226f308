package agent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skills-tui/draft"
)

// Command is a shell command that an agent runs while it loads the body.
type Command struct {
	Text   string
	Span   draft.Span // in the body, with its marks
	Block  bool       // the fenced form
	Agents []ID       // those that run it
}

// Commands returns the commands in a body, in order. Code fences and comments protect nothing.
func Commands(body string) []Command {
	commands := claudeCommands(body)
	at := make(map[draft.Span]int, len(commands))
	for i, c := range commands {
		at[c.Span] = i
	}
	for _, c := range openCodeCommands(body) {
		if i, ok := at[c.Span]; ok {
			commands[i].Agents = append(commands[i].Agents, OpenCode)
		} else {
			commands = append(commands, c)
		}
	}
	return inOrder(commands)
}

func inOrder(commands []Command) []Command {
	slices.SortStableFunc(commands, func(a, b Command) int { return a.Span.Start - b.Span.Start })
	return commands
}

// openCodeCommands takes the inline form wherever it stands.
func openCodeCommands(body string) []Command {
	return inlineCommands(body, OpenCode, func(int) bool { return true })
}

// claudeCommands takes blocks anywhere, and the inline form after white space and outside code spans.
func claudeCommands(body string) []Command {
	var commands []Command
	if strings.Contains(body, "!`") {
		visible := blankCodeSpans(body)
		commands = inlineCommands(body, Claude, func(at int) bool {
			before, _ := utf8.DecodeLastRuneInString(body[:at])
			return visible[at] == '!' && (at == 0 || unicode.IsSpace(before))
		})
	}
	for at := 0; ; {
		span, text, ok := between(body, at, "```!", "```")
		if !ok {
			return inOrder(commands)
		}
		if text = strings.TrimSpace(text); text != "" {
			commands = append(commands, Command{Text: text, Span: span, Block: true, Agents: []ID{Claude}})
		}
		at = span.End
	}
}

func inlineCommands(body string, id ID, opens func(at int) bool) []Command {
	var commands []Command
	for at := 0; ; {
		span, text, ok := between(body, at, "!`", "`")
		if !ok {
			return commands
		}
		if text == "" || !opens(span.Start) {
			at = span.Start + 1
			continue
		}
		if text = strings.TrimSpace(text); text != "" {
			commands = append(commands, Command{Text: text, Span: span, Agents: []ID{id}})
		}
		at = span.End
	}
}

// between finds the next opening mark from an offset, and the closing one after it.
func between(s string, from int, opening, closing string) (span draft.Span, inside string, ok bool) {
	before, rest, opened := strings.Cut(s[from:], opening)
	inside, after, closed := strings.Cut(rest, closing)
	return draft.Span{Start: from + len(before), End: len(s) - len(after)}, inside, opened && closed
}

// blankCodeSpans empties each one-line span that follows neither a bang nor another backtick.
func blankCodeSpans(body string) []byte {
	visible := []byte(body)
	for at := 0; ; {
		span, text, ok := between(body, at, "`", "`")
		if !ok {
			return visible
		}
		if text == "" || strings.Contains(text, "\n") {
			at = span.End - 1
			continue
		}
		if span.Start == 0 || body[span.Start-1] != '!' && body[span.Start-1] != '`' {
			clear(visible[span.Start+1 : span.End-1])
		}
		at = span.End
	}
}

// markCommands puts a mark where each command's output would go.
func markCommands(body string, commands []Command) string {
	var out strings.Builder
	at := 0
	for _, c := range commands {
		if c.Span.Start >= at {
			out.WriteString(body[at:c.Span.Start] + "[output of: " + c.Text + "]")
			at = c.Span.End
		}
	}
	return out.String() + body[at:]
}
