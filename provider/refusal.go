package provider

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const maxErrorBody = 64 << 10

// A complaint is a server's account of a failure, whichever shape it came in.
type complaint struct {
	status  int    // from HTTP, or from a numeric code in the body
	message string // for people
	labels  string // code, type and status, for matching
	param   string
	json    bool
	wait    *time.Duration
}

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)<(script|style)\b.*?</(script|style)>|<[^>]*>`)
})

// readComplaint reads {"error":{...}}, {"error":"text"}, [{"error":{...}}], a flat
// {"message":...} or {"detail":...}, HTML and plain text.
func readComplaint(body string) complaint {
	body = strings.TrimSpace(body)
	root := gjson.Parse(body)
	if !gjson.Valid(body) || root.Type != gjson.JSON {
		if strings.HasPrefix(body, "<") {
			body = html.UnescapeString(markup().ReplaceAllString(body, " "))
		}
		return complaint{message: body}
	}
	if root.IsArray() {
		root = root.Get("0")
	}
	if inner := root.Get("error"); inner.IsObject() {
		root = inner
	}
	c := complaint{json: true, param: root.Get("param").Str}
	c.message = cmp.Or(root.Get("message").Str, root.Get("error").Str, root.Get("detail").String(), root.Raw)
	if cause := root.Get("metadata.raw").Str; cause != "" { // OpenRouter passing on another's error
		c.message += ": " + cause
	}
	c.labels = root.Get("code").Str + " " + root.Get("type").Str + " " + root.Get("status").Str
	if code := int(root.Get("code").Int()); code >= 400 && code < 600 {
		c.status = code
	}
	if delay, err := time.ParseDuration(root.Get("details.#.retryDelay|0").Str); err == nil { // Gemini
		c.wait = &delay
	}
	return c
}

// refusal reads the failure in a response that doesn't have a success status.
func (s *server) refusal(res *http.Response) *Error {
	body, _ := io.ReadAll(io.LimitReader(res.Body, maxErrorBody)) // the status is enough if the body breaks
	c := readComplaint(string(body))
	c.status, c.wait = res.StatusCode, cmp.Or(retryAfter(res.Header), c.wait)
	e := s.explain(c)
	e.Status = res.StatusCode
	return e
}

func retryAfter(h http.Header) *time.Duration {
	const year = 365 * 24 * 3600 // keeps the arithmetic in range
	var wait time.Duration
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil {
		wait = time.Duration(min(ms, year*1000) * float64(time.Millisecond))
	} else if seconds, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil {
		wait = time.Duration(min(seconds, year) * float64(time.Second))
	} else if date, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		wait = time.Until(date)
	} else {
		return nil
	}
	return new(max(wait, 0))
}

// explain turns a complaint into an error that says what to do.
func (s *server) explain(c complaint) *Error {
	said := strings.ToLower(c.param + " " + c.labels + " " + c.message)
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(said, p) })
	}
	e := &Error{said: said, wait: c.wait}
	var what string
	switch {
	case c.status == http.StatusPaymentRequired || mentions("insufficient_quota", "credit balance", "insufficient balance"):
		e.Kind, what, e.Advice = NoCredit, "says that the account has no credit", "Add credit with the provider, or choose another model."
	case c.status == http.StatusUnauthorized || (c.status <= http.StatusBadRequest && mentions("api key", "api_key", "authentication_error")):
		e.Kind, what, e.Advice = BadKey, "refused the key", s.keyAdvice()
		if s.config.Key == "" {
			what = "wants a key"
		}
	case c.status == http.StatusForbidden:
		e.Kind, what, e.Advice = BadKey, "denied access", "Check that the key may use this model from here, or choose another model."
	case c.status == http.StatusRequestEntityTooLarge && mentions("rate_limit"):
		e.Kind, what, e.Advice = Overflow, "says that the request is above the plan's tokens per minute", "Lower max_tokens in the settings, send less material, or raise the plan's limit."
	case c.status == http.StatusTooManyRequests || mentions("rate_limit", "resource_exhausted"):
		e.Kind, what, e.Advice, e.transient = RateLimited, "is limiting requests", "Wait a little and try again, or choose another model.", true
	case c.status == http.StatusRequestEntityTooLarge || mentions("context length", "context_length", "context size", "context_size", "context window",
		"prompt is too long", "maximum number of tokens", "max_model_len", "context the overflows"):
		e.Kind, what, e.Advice = Overflow, "says that the prompt doesn't fit", s.overflowAdvice()
	case c.status != http.StatusServiceUnavailable && mentions("support tool", "tools is not supported", "tools are not supported", "tool calling is not",
		"`tool calling` is not", "tools param requires", "enable-auto-tool-choice", "support function calling"):
		e.Kind, what, e.Advice = NoTools, "says that this model can't call tools", "Choose a model with tool calls, or turn them on in the server."
	case mentions("content_filter"):
		e.Kind, what, e.Advice = Filtered, "blocked the request with its content filter", filterAdvice
	case mentions("model_not_found", "deploymentnotfound", "not a valid model", "model not exist") || (c.status == http.StatusNotFound && c.json && mentions("model")):
		e.Kind, what, e.Advice = NotFound, fmt.Sprintf("has no model %q", s.config.Model), s.modelAdvice()
	case c.status == http.StatusNotFound || c.status == http.StatusMethodNotAllowed || mentions("unexpected endpoint"):
		e.Kind, what, e.Advice = NotFound, "has no model API at that path", addressAdvice
	case c.status >= 500 || c.status == http.StatusRequestTimeout || c.status == http.StatusConflict || mentions("overloaded", "server_error"):
		e.Kind, what, e.Advice, e.transient = ServerFault, "failed", serverAdvice, true
	case c.status == 0:
		e.Kind, what, e.Advice = ServerFault, "reported an error", serverAdvice
	default:
		e.Kind, what, e.Advice = Rejected, "refused the request", "Check the model's name and settings, or choose another model."
	}
	if c.status != 0 {
		what += fmt.Sprintf(" (%d)", c.status)
	}
	e.Message = saying(s.host+" "+what, quote(c.message, s.config.Key))
	return e
}

const (
	addressAdvice = "Check the base URL: it usually ends in /v1."
	filterAdvice  = "Reword the request, or choose another model."
	serverAdvice  = "Try again; if it keeps failing, see the server's log or status page."
)

func (s *server) keyAdvice() string {
	if s.preset.KeyVar != "" && s.preset.Owns(s.base.String()) {
		return "Check " + s.preset.KeyVar + ", or paste a key in model setup."
	}
	return "Give this address's key in SKILLS_TUI_API_KEY, or paste it in model setup."
}

func (s *server) modelAdvice() string {
	switch s.preset.ID {
	case azure:
		return "Give the name of your deployment as the model."
	case Ollama:
		return "Fetch it with `ollama pull`, or pick one from `skills-tui models`."
	default:
		return "Pick one from `skills-tui models`."
	}
}

func (s *server) overflowAdvice() string {
	if s.local {
		return "Send less material, or give the server a larger context (llama.cpp: -c; vLLM: --max-model-len; LM Studio: Context Length; Ollama: use --provider ollama)."
	}
	return smallerPromptAdvice
}

const smallerPromptAdvice = "Send less material, or choose a model with a larger context."
