package validate

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"skills-tui/agent"
	"skills-tui/draft"
)

const (
	longBodyLines  = 500
	longBodyTokens = 5000
)

func bodyRules() []Rule {
	lines := func(words string, n int) Example {
		return described(words, func(d draft.Draft) draft.Draft { return d.WithBody(strings.Repeat("- Be brief.\n", n)) })
	}
	reference := func(words, top string) Example {
		return described(words, func(d draft.Draft) draft.Draft {
			return d.With("references/api.md", top+strings.Repeat("## Call\nText.\n", 200))
		})
	}
	return []Rule{{
		ID: "fence-unclosed", Severity: Warning, check: checkFences,
		Summary: "A code block never closes",
		Why:     "Everything after it reads as sample code, not as instructions.",
		advice:  "The instructions after it read as code. Close it with a matching fence.",
		Bad:     body("```text\nAdded search.\n\nShow the notes to the user."), Good: body("```text\nAdded search.\n```\n\nShow the notes to the user."),
	}, {
		ID: "placeholder-left", Severity: Warning, check: checkPlaceholders,
		Summary: "Template filler was left in",
		Why:     "The agent takes it for an instruction, or makes up what is missing.",
		advice:  "Write what belongs here, or remove it.",
		Bad:     body("[TODO: describe the remaining steps]"), Good: body("List each `TODO:` comment in the notes."),
	}, {
		ID: "argument-accident", Severity: Warning, Fixable: true, check: checkArguments,
		Summary: "A $1 will be replaced by an argument",
		Why:     "When a skill is called with arguments, Claude Code and OpenCode replace $0, $1 and so on everywhere, even in prices and code blocks.",
		Bad:     body("Mention any price above $1 a month."), Good: body("Mention any price above \\$1 a month."),
	}, {
		ID: "time-sensitive", Severity: Suggestion, check: checkDates,
		Summary: "The instructions depend on the date",
		Why:     "A skill is used long after it is written, by a model that may not know today's date.",
		advice:  "Say how to find the current state instead.",
		Bad:     body("Use the rates in force as of March 2026."), Good: body("Use the rates on the billing page."),
	}, {
		ID: "body-long", Severity: Suggestion, check: checkBodyLength,
		Summary: "The body is over 500 lines or about 5,000 tokens",
		Why:     "All of it enters the context on each use, and Claude Code keeps only the first 5,000 tokens after compaction.",
		advice:  "All of it is loaded on each use. Move detail to files in references/, and say when to read each.",
		Bad:     lines("a body of 600 lines", 600), Good: lines("a body of 80 lines", 80),
	}, {
		ID: "reference-contents", Severity: Suggestion, check: checkContents,
		Summary: "A long reference has no contents list",
		Why:     "Agents often read only the top of a long file. Long is over 100 lines in a new draft, and over 300 in an existing skill.",
		advice:  "Agents often read only the top of a long file. List its sections there.",
		Bad:     reference("references/api.md has 400 lines", ""), Good: reference("references/api.md has 400 lines, and opens with \"## Contents\"", "## Contents\n"),
	}}
}

func checkFences(p *pass) {
	md := p.body()
	var last block
	for _, b := range md.blocks {
		if b.kind == fenced {
			last = b
		}
	}
	rest := strings.TrimLeft(md.text[last.span.End:], " \t\r\n>")
	if last.kind != fenced || startsWithFence(rest) || strings.TrimSpace(last.span.Of(md.text)) == "" || lineCount(md.text) > maxLines {
		return
	}
	// The fault is further up when a block holds another's opening fence, whose end then closed it.
	for _, b := range md.blocks {
		if b.kind != fenced || b == last || last.lang != "" {
			continue
		}
		opening := b.fence.Of(md.text)
		marks := opening[:len(opening)-len(strings.TrimLeft(opening, "`~"))]
		for line := range strings.Lines(b.span.Of(md.text)) {
			if info, ok := strings.CutPrefix(strings.TrimSpace(line), marks); ok && info != "" && isLetter(info[0]) {
				p.at(b.fence, "this code block is ended by the one inside it").
					advise("From there on, code and instructions swap places. Close it first, or give it a longer fence.")
				return
			}
		}
	}
	// Fences that pair up are clear to a model, even where their indentation isn't to Markdown.
	fences := 0
	for line := range strings.Lines(p.draft.Body()) {
		if startsWithFence(strings.TrimLeft(line, " \t>-*+.0123456789")) {
			fences++
		}
	}
	if fences%2 == 1 || last.lang != "" && rest == "" {
		p.at(last.fence, "this code block never closes")
	}
}

func startsWithFence(text string) bool {
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~")
}

func checkPlaceholders(p *pass) {
	const filler = "[todo|[tbd|[fixme|[insert your|lorem ipsum dolor|replace with description|replace this with|insert instructions below|[待补充|[待填写|[pendiente"
	const fillerStarts = "TOD TBD FIX Lor Rep Ins" // rules out most lines at a glance
	if field, ok := p.scalar("description"); ok {
		text := lowerASCII(field.Value.Text)
		if says(unquote(text), filler) || isBareTodo(field.Value.Text) {
			p.on(field, "the description is template filler")
		}
	}
	md := p.body()
	for _, b := range md.blocks {
		if b.isCode() {
			continue
		}
		at := b.span.Start
		for line := range strings.Lines(b.span.Of(md.text)) {
			// Filler stands at the start of a line or in brackets. Elsewhere the text is talking about it.
			words := strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(line, " \t>*_"), "<!--"))
			if i := strings.Index(words, "[TODO:"); i > 0 {
				words = words[i:]
			}
			at += len(line)
			if len(words) < 3 || words[0] != '[' && !strings.Contains(fillerStarts, words[:3]) {
				continue
			}
			found, ok := findPhrase(lowerASCII(words[:min(len(words), 40)]), filler)
			start := at - len(line) + strings.Index(line, words)
			if (ok && found.Start == 0 && !strings.Contains(words, "](") && !isMarker(words) || isBareTodo(words)) && md.inProse(start) && !p.full() {
				p.at(span(start, start+len(words)), "%s was left in", quoted(words))
			}
		}
	}
}

// isMarker reports a line that explains a marker, as in "[TODO] marks a gap".
func isMarker(line string) bool {
	_, rest, _ := strings.Cut(line, "]")
	return line[0] == '[' && len(strings.Fields(rest)) > 1 && !strings.Contains(line[:len(line)-len(rest)], ":")
}

func isBareTodo(text string) bool {
	for _, word := range []string{"TODO", "FIXME", "TBD"} {
		if rest, ok := strings.CutPrefix(text, word); ok && (strings.Trim(rest, ". ") == "" || rest[0] == ':' || strings.HasPrefix(rest, " - ") || strings.HasPrefix(rest, "：")) {
			return true
		}
	}
	return false
}

func checkArguments(p *pass) {
	// A higher number needs more words than anyone types after a command.
	const mostArguments = 20
	md := p.body()
	all := agent.Placeholders(p.draft.Body(), agent.ArgumentNames(p.draft))
	_, hinted := p.doc.Field("argument-hint")
	_, named := p.doc.Field("arguments")
	takesArguments := hinted || named || slices.ContainsFunc(all, func(ph agent.Placeholder) bool { return ph.Kind != agent.Positional })

	var inCode []agent.Placeholder
	for _, ph := range all {
		ph.Span = span(p.doc.Body.Start+ph.Span.Start, p.doc.Body.Start+ph.Span.End)
		b, ok := md.blockAt(ph.Span.Start)
		if ph.Kind != agent.Positional || ph.Index > mostArguments || !ok || p.full() {
			continue
		}
		before, after := nearby(md.text, ph.Span)
		code, inline := covering(md.code, ph.Span.Start)
		switch {
		case !b.isCode() && !inline:
			if isAmount(before, after) || ph.Index > 4 && !takesArguments {
				f := p.at(ph.Span, "%s will be replaced by an argument", ph.Span.Of(md.text)).
					advise("Called with %d or more words, Claude Code puts word %[1]d here. Write \\%s to keep it.", ph.Index+1, ph.Span.Of(md.text))
				if formula := strings.HasPrefix(after, "^") || strings.HasPrefix(strings.TrimSpace(after), `\`); !formula && !strings.HasSuffix(before, `\`) {
					p.replace(f, "Escape the dollar sign", ph.Span, `\`+ph.Span.Of(md.text))
				}
			}
		case inline && code == ph.Span:
		case !takesArguments || says(before, "awk|sed|local|perl") || b.isCode() && (!isShell(b) && b.lang != "markdown" || strings.HasPrefix(b.span.Of(md.text), "#!")):
			inCode = append(inCode, ph)
		}
	}
	if len(inCode) > 0 {
		ph := inCode[0]
		p.at(ph.Span, "%s in code will be replaced by an argument", ph.Span.Of(md.text)).
			advise("Called with %d or more words, Claude Code puts word %[1]d here. Move the code to a bundled file or, in a shell, write ${%d}. If it is meant, add an argument-hint.", ph.Index+1, ph.Index).
			andMore(len(inCode) - 1)
	}
}

// nearby returns a little of a span's line on each side, in lower case.
func nearby(text string, at draft.Span) (before, after string) {
	const reach = 60
	before = text[max(0, at.Start-reach):at.Start]
	after, _, _ = strings.Cut(text[at.End:min(len(text), at.End+reach)], "\n")
	return lowerASCII(before[strings.LastIndexByte(before, '\n')+1:]), lowerASCII(after)
}

func isAmount(before, after string) bool {
	const money = "price*|pricing|cost*|fee|fees|budget*|pay*|spend*|charge*|worth|bill*|credit*|usd|dollar*|cents|free|precio*|cuesta|coste|美元|价格|费用"
	next, _, _ := strings.Cut(strings.TrimSpace(after), " ")
	return says(before+" "+after, money) || oneOf(lastWords(before, 1), "above|below|over|under|than|only|~|<|>") ||
		oneOf(strings.TrimRight(next, ".,"), "a|per|each|million|billion|+|al|por") || says(after[:min(len(after), 8)], "/mo*|/h*|/day|/year|/yr|/user|/gb|/m|/1m")
}

var datedPhrase = sync.OnceValue(func() *regexp.Regexp {
	const (
		month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|ene|abr|ago|dic)[a-z]*\.?`
		leads = `as of|as at|before|after|until|till|prior to|current year is|a partir del?|antes del?|después del?|hasta(?: el)?|a fecha de`
	)
	return regexp.MustCompile(`(?:\b(?:` + leads + `) (?:(?:early|mid|late|q[1-4])[ -]|(?:\d\d? (?:de )?)?` + month + ` (?:de |\d\d?(?:st|nd|rd|th)?,? )?)?|(?:截至|截止到?) ?)$`)
})

func checkDates(p *pass) {
	md := p.body()
	var found []draft.Span
	for at := range occurrences(md.text, p.doc.Body, "20") {
		year := md.text[at:min(len(md.text), at+5)] + "    "
		if year[2] < '2' || year[2] > '3' || !isDigit(year[3]) || isWordByte(year[4]) || !md.inProse(at) || len(found) == maxPerRule {
			continue
		}
		before, after := nearby(md.text, span(at, at+4))
		// Inside quotation marks it is a sample of what someone says.
		if strings.Count(before, `"`)%2 == 1 || says(after[:min(len(after), 12)], "tokens|lines|ms|bytes|characters|rows") ||
			says(before, "created|released|published|added|introduced|modified|born") { // a fact about the past stays true
			continue
		}
		if match := datedPhrase().FindStringIndex(before); match != nil {
			found = append(found, span(at-len(before)+match[0], at+4+len(after)-len(strings.TrimLeft(after, "-0123456789"))))
		} else if strings.HasPrefix(strings.TrimSpace(after), "年") && says(after[:min(len(after), 24)], "之前|以前|之后|以后|月前|月起") {
			found = append(found, span(at, at+4))
		}
	}
	if len(found) > 0 {
		p.at(found[0], "%s will go out of date", quoted(found[0].Of(md.text))).andMore(len(found) - 1)
	}
}

func lineCount(text string) int { return strings.Count(strings.TrimSpace(text), "\n") + 1 }

func checkBodyLength(p *pass) {
	text := p.draft.Body()
	lines, tokens := lineCount(text), draft.Tokens(len(text)-strings.Count(text, "\r\n"))
	switch {
	case p.main.Size > maxMainBytes: // already reported
	case lines > longBodyLines:
		p.about(p.main.Path, "the body has %d lines, over %d", lines, longBodyLines)
	case tokens > longBodyTokens+longBodyTokens/10: // it is only an estimate
		p.about(p.main.Path, "the body is about %d tokens, over %d", tokens/100*100, longBodyTokens)
	}
}

func checkContents(p *pass) {
	long := 300
	if p.New {
		long = 100
	}
	var bare []draft.File
	for _, f := range p.others() {
		if isDocument(f) && oneOf(path.Dir(f.Path), ".|references|reference") && lineCount(f.Data) > long && !hasContents(f.Data) {
			bare = append(bare, f)
		}
	}
	if len(bare) > 0 {
		longest := slices.MaxFunc(bare, func(a, b draft.File) int { return lineCount(a.Data) - lineCount(b.Data) })
		p.about(longest.Path, "%d lines with no contents list", lineCount(longest.Data)).andMore(len(bare) - 1)
	}
}

func hasContents(text string) bool {
	top := strings.ToLower(text[:min(len(text), 3000)])
	return strings.Count(top, "](#") >= 3 ||
		says(top, "contents|toc|# index|# sections|sections:|in this file|in this document|in this guide|navigation|contenido*|índice|目录|目錄")
}
