package provider

import (
	"strings"
	"time"

	"skills-tui/termtext"
)

// ErrorKind sorts failures by what the user can do about them.
type ErrorKind string

const (
	BadConfig   ErrorKind = "bad_config"   // the settings can't work; nothing was sent
	Unreachable ErrorKind = "unreachable"  // no connection, or no such command
	BadKey      ErrorKind = "bad_key"      // the key was refused
	NoCredit    ErrorKind = "no_credit"    // the account's credit or quota is spent
	RateLimited ErrorKind = "rate_limited" // still limited after the retries
	NotFound    ErrorKind = "not_found"    // no such model, or no API at that address
	Overflow    ErrorKind = "overflow"     // the prompt doesn't fit, or the server cut it
	NoTools     ErrorKind = "no_tools"     // the model can't call tools
	Rejected    ErrorKind = "rejected"     // the request was refused for another reason
	ServerFault ErrorKind = "server_fault" // the server or command failed
	BadReply    ErrorKind = "bad_reply"    // the answer isn't in the protocol
	Broken      ErrorKind = "broken"       // the reply stopped early
	Filtered    ErrorKind = "filtered"     // a content filter stopped the reply
	Empty       ErrorKind = "empty"        // the reply has no text
	Idle        ErrorKind = "idle"         // nothing arrived within the idle timeout
	TooLarge    ErrorKind = "too_large"    // the reply passed MaxReply
)

// An Error is a failed call. Its text is one line, safe to print, and never holds the key.
type Error struct {
	Kind    ErrorKind
	Status  int    // the HTTP status, if that told of the failure
	Message string // what happened
	Advice  string // what to do, in whole sentences

	said      string         // the server's own words, with the parameter that it named
	transient bool           // the same request may work later
	wait      *time.Duration // how much later, if the server said
}

func (e *Error) Error() string {
	return strings.TrimRight(e.Message, ". ") + ". " + e.Advice
}

// Lasting reports whether every other request to this model would fail too.
func (e *Error) Lasting() bool {
	switch e.Kind {
	case BadConfig, BadKey, NoCredit, NotFound, NoTools:
		return true
	case Unreachable:
		return !e.transient
	default:
		return false
	}
}

const keyStandIn = "[key]"

// quote makes a server's or a command's words fit to show: one short line with no key.
func quote(text, key string) string {
	const (
		longest     = 400
		shortestKey = 4 // removing a shorter one would only garble the text
	)
	if len(key) >= shortestKey {
		text = strings.ReplaceAll(text, key, keyStandIn)
	}
	text = strings.Join(strings.Fields(text), " ")
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + " [cut]"
	}
	return termtext.Line(text)
}

// saying appends the other side's words to a message, if there are any.
func saying(message, words string) string {
	if words == "" {
		return message
	}
	return message + ": " + words
}
