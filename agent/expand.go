package agent

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"skills-tui/draft"
)

// delivery is one use of a skill.
type delivery struct {
	reading
	name, args   string
	dir, project string
}

// Expand returns what the model gets when the user calls the skill, which lies
// in dir, with args as typed. Nothing is run: a command, and anything else that
// is known only in a session, becomes a mark in square brackets.
func (p Profile) Expand(d draft.Draft, args, dir string) string { return p.ExpandIn(d, args, dir, "") }

// ExpandIn is Expand for an agent that was started in a known project folder.
func (p Profile) ExpandIn(d draft.Draft, args, dir, project string) string {
	use := delivery{
		reading: p.parser.read(d), name: cmp.Or(d.Name(), filepath.Base(dir)),
		args: strings.TrimSpace(args), dir: dir, project: cmp.Or(project, "[project folder]"),
	}
	if p.deliver == nil {
		return strings.TrimSpace(use.body)
	}
	return p.deliver(use)
}

func deliverWholeFile(use delivery) string {
	return "<skill>\n<name>" + use.name + "</name>\n<path>" + filepath.Join(use.dir, draft.MainFile) + "</path>\n" + use.doc.Text + "\n</skill>"
}

func deliverPi(use delivery) string {
	text := `<skill name="` + use.name + `" location="` + filepath.Join(use.dir, draft.MainFile) + "\">\n" +
		"References are relative to " + use.dir + ".\n\n" + strings.TrimSpace(use.body) + "\n</skill>"
	return strings.TrimSpace(text + "\n\n" + use.args)
}

func deliverClaude(use delivery) string {
	text := "Base directory for this skill: " + use.dir + "\n\n" + substitute(use.body, use.args, argumentNames(use.fields))
	effort, _ := use.fields.Field("effort")
	text = strings.NewReplacer(
		"${CLAUDE_SKILL_DIR}", use.dir, "${CLAUDE_PROJECT_DIR}", use.project,
		"${CLAUDE_SESSION_ID}", "[session ID]", "${CLAUDE_EFFORT}", cmp.Or(effort.Value.Text, "medium"),
	).Replace(text)
	return markCommands(text, claudeCommands(text))
}

// substitute fills in Claude Code's placeholders. Arguments that nothing used are appended.
func substitute(body, args string, named []string) string {
	words := shellWords(args)
	var out strings.Builder
	at, used := 0, false
	for _, p := range scanPlaceholders(body, named) {
		var value string
		switch {
		case p.Kind == escaped:
		case p.Kind == AllArguments:
			value = args
		case p.Index < len(words):
			value = words[p.Index]
		case p.Kind != Named:
			continue // a missing index stays as written
		}
		out.WriteString(body[at:p.Span.Start])
		if strings.HasSuffix(body[:p.Span.Start], "!") && strings.HasPrefix(value, "`") {
			out.WriteByte(' ')
		}
		out.WriteString(defuse(value))
		at, used = p.Span.End, used || p.Kind != escaped
	}
	out.WriteString(body[at:])
	if !used && args != "" {
		out.WriteString("\n\nARGUMENTS: " + defuse(args))
	}
	return out.String()
}

// defuse keeps an argument from becoming a command.
func defuse(value string) string {
	value = strings.ReplaceAll(strings.ReplaceAll(value, "`!", "` !"), "!`", "! `")
	var out strings.Builder
	afterSpace := true
	for _, r := range value {
		if r == '!' && afterSpace {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		afterSpace = unicode.IsSpace(r)
	}
	return out.String()
}

// shellWords splits arguments as Claude Code does. It is gentler than a shell:
// an apostrophe, a Windows path and | ; # stay as they were typed.
func shellWords(args string) []string {
	var words []string
	var current strings.Builder
	open := false
	for i := 0; i < len(args); i++ {
		c, rest := args[i], args[i+1:]
		switch {
		case strings.IndexByte(" \t\r\n", c) >= 0:
			if open {
				words = append(words, current.String())
			}
			current.Reset()
			open = false
			continue
		case c == '\\' && strings.HasPrefix(rest, "\n"):
			i++
			continue
		case c == '\\' && rest != "" && !startsWithAny(rest, word):
			current.WriteByte(rest[0])
			i++
		case c == '"' || c == '\'':
			end := closingQuote(rest, c)
			switch {
			case end >= 0:
				current.WriteString(rest[:end])
				i += end + 1
			case !open:
				return append(words, args[i:])
			default:
				current.WriteByte(c)
			}
		default:
			current.WriteByte(c)
		}
		open = true
	}
	if open {
		words = append(words, current.String())
	}
	return words
}

// JoinArguments writes separate arguments as a user would type them after the
// skill's name, quoting only where that is needed to keep them apart.
func JoinArguments(args []string) string {
	join := func(needsQuotes string) string {
		typed := slices.Clone(args)
		for i, arg := range args {
			switch {
			case arg != "" && arg == strings.TrimSpace(arg) && !strings.ContainsAny(arg, needsQuotes):
			case !strings.Contains(arg, `"`) && !strings.HasSuffix(arg, `\`):
				typed[i] = `"` + arg + `"`
			default:
				typed[i] = "'" + strings.ReplaceAll(arg, "'", `'"'"'`) + "'"
			}
		}
		return strings.Join(typed, " ")
	}
	if typed := join(" \t\r\n"); slices.Equal(shellWords(typed), args) {
		return typed
	}
	return join(" \t\r\n\"'\\")
}

func closingQuote(s string, quote byte) int {
	for i := 0; i < len(s); i++ {
		if s[i] == quote {
			return i
		}
		if s[i] == '\\' && quote == '"' {
			i++
		}
	}
	return -1
}

var (
	openCodeWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s"']+`) })
	dollarNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\d+`) })
)

// deliverOpenCode counts from 1, gives the highest index all that is left, and knows no escapes.
func deliverOpenCode(use delivery) string {
	template := use.body + "\n\nBase directory for this skill: " + use.dir +
		"\nRelative paths in this skill (e.g., scripts/, references/) are relative to this base directory."
	words := openCodeWord().FindAllString(use.args, -1)
	for i, w := range words {
		words[i] = withoutOuterQuotes(w)
	}
	highest := -1
	for _, p := range dollarNumber().FindAllString(template, -1) {
		n, _ := leadingNumber(p[1:])
		highest = max(highest, n)
	}
	text := dollarNumber().ReplaceAllStringFunc(template, func(p string) string {
		switch n, _ := leadingNumber(p[1:]); {
		case n > len(words):
			return ""
		case n == 0 && highest == 0:
			return strings.Join(words[max(0, len(words)-1):], "")
		case n == 0:
			return "undefined"
		case n == highest:
			return strings.Join(words[n-1:], " ")
		default:
			return words[n-1]
		}
	})
	text = strings.ReplaceAll(text, "$"+allArguments, use.args)
	if highest < 0 && !strings.Contains(template, "$"+allArguments) {
		text += "\n\n" + use.args
	}
	return strings.TrimSpace(markCommands(text, openCodeCommands(text)))
}
