package provider

import "strings"

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
	blank      = " \t\r\n"
)

// A thinkSplitter separates a leading <think>...</think> from the reply after
// it, wherever the chunks divide the tags. Later tags are ordinary text.
type thinkSplitter struct {
	state thinkState
	lead  strings.Builder // white space before anything else
	held  string          // what may be the start of a tag
}

type thinkState int

const (
	beforeThinking thinkState = iota
	thinking
	afterThinking
	replying
)

func (t *thinkSplitter) write(piece string) (reasoning, text string) {
	piece, t.held = t.held+piece, ""
	if t.state == beforeThinking {
		start := strings.TrimLeft(piece, blank)
		t.lead.WriteString(piece[:len(piece)-len(start)])
		switch {
		case strings.HasPrefix(start, thinkOpen):
			t.state, piece = thinking, start[len(thinkOpen):]
		case strings.HasPrefix(thinkOpen, start):
			t.held = start
			return "", ""
		default:
			t.state, piece = replying, t.lead.String()+start
		}
	}
	if t.state == thinking {
		var closed bool
		if reasoning, piece, closed = strings.Cut(piece, thinkClose); !closed {
			if i := strings.LastIndexByte(reasoning, '<'); i >= 0 && strings.HasPrefix(thinkClose, reasoning[i:]) {
				reasoning, t.held = reasoning[:i], reasoning[i:]
			}
			return reasoning, ""
		}
		t.state = afterThinking
	}
	if t.state == afterThinking {
		if piece = strings.TrimLeft(piece, blank); piece != "" {
			t.state = replying
		}
	}
	return reasoning, piece
}

// flush returns what was held back, at the end of the reply.
func (t *thinkSplitter) flush() (reasoning, text string) {
	if t.state == beforeThinking {
		return "", t.lead.String() + t.held
	}
	return t.held, ""
}
