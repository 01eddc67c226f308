package provider

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"skills-tui/termtext"
)

// How long a model may stay silent when Config.IdleTimeout is zero. A local one
// sends nothing while it loads and reads the prompt, and Codex until it is done.
const (
	hostedIdle = 5 * time.Minute
	localIdle  = 15 * time.Minute
)

// Config says which model to call. Nothing is taken from the environment.
type Config struct {
	Provider    string // a preset's ID; empty to tell it from BaseURL or Command
	BaseURL     string // empty for the preset's
	Model       string
	Key         string `json:"-"`
	MaxTokens   int
	Temperature *float64
	IdleTimeout time.Duration
	AllowHTTP   bool     // send the key unencrypted to an address that isn't loopback
	Command     []string // replaces the preset's
}

// Host names who gets the text: a server's host and port, or a program.
func (c Config) Host() string {
	p, _ := c.preset()
	if p.RunsCommand() {
		if command := c.command(p); len(command) > 0 {
			return "the " + termtext.Line(filepath.Base(command[0])) + " command"
		}
	}
	u, err := c.address(p)
	if err != nil {
		return ""
	}
	return termtext.Line(u.Host)
}

func (c Config) preset() (Preset, error) {
	id := c.Provider
	switch {
	case id == "" && c.BaseURL == "" && len(c.Command) > 0:
		id = AnyCommand
	case id == "":
		id = Custom
	}
	p, ok := PresetByID(id)
	if !ok {
		var ids []string
		for _, p := range Presets() {
			ids = append(ids, p.ID)
		}
		return p, &Error{Kind: BadConfig, Message: fmt.Sprintf("there is no provider %q", id), Advice: "Use one of: " + strings.Join(ids, ", ") + "."}
	}
	if p.ID == Custom {
		for _, known := range Presets() {
			// Ports such as 8080 are too common to tell a local server by; Ollama's is its own.
			if (!known.Local || known.ID == Ollama) && known.Owns(c.BaseURL) {
				return known, nil
			}
		}
	}
	return p, nil
}

func (c Config) command(p Preset) []string {
	if len(c.Command) > 0 {
		return c.Command
	}
	return p.Command
}

// address parses the base URL. Its errors never quote it, as it may hold a secret.
func (c Config) address(p Preset) (*url.URL, error) {
	raw := cmp.Or(strings.TrimSpace(c.BaseURL), p.BaseURL)
	advice := "Give one such as " + cmp.Or(p.Example, p.BaseURL) + ", with --base-url or as base_url in the settings."
	if raw == "" {
		return nil, &Error{Kind: BadConfig, Message: "the provider " + p.ID + " needs an address", Advice: advice}
	}
	u, err := url.Parse(raw)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, &Error{Kind: BadConfig, Message: "the model's address isn't an http:// or https:// URL", Advice: advice}
	}
	if u.User != nil {
		return nil, &Error{Kind: BadConfig, Message: "the model's address holds a user name or password", Advice: "Remove it, and give the key in SKILLS_TUI_API_KEY."}
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	return u, nil
}

// checkKey refuses a key that is missing, can't be a header, or would travel in the clear.
func (c Config) checkKey(p Preset, u *url.URL) error {
	switch {
	case c.Key == "" && p.NeedsKey && p.Owns(u.String()):
		return &Error{Kind: BadConfig, Message: p.Name + " needs a key", Advice: "Set " + p.KeyVar + ", or paste one in model setup."}
	case strings.ContainsFunc(c.Key, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }):
		return &Error{Kind: BadConfig, Message: "the key holds a space, a line break or a character that isn't ASCII", Advice: "Copy it again, with nothing around it."}
	case c.Key != "" && u.Scheme == "http" && !c.AllowHTTP && !isLoopback(u):
		return &Error{
			Kind:    BadConfig,
			Message: "the key would go to " + termtext.Line(u.Host) + " over plain HTTP, where others could read it",
			Advice:  "Use https://, or allow this address with allow_http in the settings.",
		}
	}
	return nil
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || (err == nil && ip.IsLoopback())
}

// isNearby reports whether u is on this machine or a private network.
func isNearby(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return isLoopback(u) || (err == nil && ip.IsPrivate())
}

// origin is the scheme, host and port, written so that equal ones compare equal.
func origin(u *url.URL) string {
	host, port := strings.ToLower(u.Hostname()), u.Port()
	if host == "127.0.0.1" {
		host = "localhost"
	}
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return u.Scheme + "://" + net.JoinHostPort(host, port)
}
