package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"
)

// A dialect is the form of request that a server takes. It starts from the
// preset and changes with what the server refuses.
type dialect struct {
	limit       int
	limitName   string
	renamed     bool // the limit has gone under both names
	temperature *float64
	noUsage     bool // leave out stream_options
	noStream    bool

	native   bool // Ollama's own API
	noNative bool // it isn't there, as behind a proxy
	context  int  // the native API's num_ctx
}

// errOtherAPI ends an attempt that found it should use the other of Ollama's two APIs.
var errOtherAPI = errors.New("the server has a better API")

// adapt changes the dialect to suit a refusal and says how, or returns "" when
// no change would help. Each change can happen only once, or a bounded number of times.
func (s *server) adapt(ctx context.Context, req Request, d *dialect, failure *Error) string {
	if d.native && failure.Kind == Overflow {
		return s.growContext(ctx, req, d, failure)
	}
	if d.native || (failure.Status != http.StatusBadRequest && failure.Status != http.StatusUnprocessableEntity) {
		return ""
	}
	words := strings.FieldsFunc(failure.said, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	names := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return slices.Contains(wanted, w) })
	}
	without := func(name string) string { return fmt.Sprintf("%s refused %s. Trying again without it.", s.host, name) }
	switch {
	case d.limit > 0 && names(d.limitName):
		refused, other := d.limitName, maxTokens
		if refused == maxTokens {
			other = maxCompletionTokens
		}
		if d.renamed || failure.Kind == Overflow || !names(other, "unsupported", "supported", "unknown", "unrecognized", "extra", "unexpected", "deprecated") {
			d.limit = 0
			return without(refused)
		}
		d.limitName, d.renamed = other, true
		return fmt.Sprintf("%s refused %s. Trying again with %s.", s.host, refused, other)
	case failure.Kind != Rejected:
		return ""
	case d.temperature != nil && names("temperature"):
		d.temperature = nil
		return without("temperature")
	case !d.noUsage && !d.noStream && names("stream_options", "include_usage"):
		d.noUsage = true
		return without("stream_options")
	case !d.noStream && names("stream", "streaming"):
		d.noStream = true
		return s.host + " refused to stream. Trying again; the reply will arrive all at once."
	}
	return ""
}
