package validate

import (
	"path"
	"slices"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/secret"
)

func safetyRules() []Rule {
	return []Rule{{
		ID: "tools-broad", Severity: Warning, needs: theHeader, check: checkBroadTools,
		Summary: "allowed-tools approves any command",
		Why:     "The field grants and never restricts: what it lists runs without asking. An open interpreter is as broad as a bare Bash.",
		advice:  "allowed-tools grants; it doesn't restrict. List the exact commands, as in Bash(git log *).",
		Bad:     header("allowed-tools: Bash"), Good: header("allowed-tools: Bash(git log *)"),
	}, {
		ID: "hooks", Severity: Warning, needs: theHeader, check: checkHooks,
		Summary: "The skill registers hooks",
		Why:     "Claude Code runs them without asking, for the rest of the session. Other agents ignore them.",
		advice:  "Claude Code runs it without asking for the rest of the session, and other agents never do. Keep it only if that is meant.",
		Bad:     header("hooks:\n  Stop:\n    - hooks:\n        - {type: command, command: make lint}"), Good: body("Finish by running `make lint`."),
	}, {
		ID: "load-command", Severity: Warning, check: checkLoadCommands,
		Summary: "A command runs when the skill is loaded",
		Why:     "Claude Code and OpenCode run it before the model sees anything, even inside code blocks and comments. If it fails, Claude Code drops the skill. Other agents show it as text.",
		Bad:     body("Release date: !`date`"), Good: body("Run `date` for the release date."),
	}, {
		ID: "download-run", Severity: Warning, check: checkDownloads,
		Summary: "A download is piped into an interpreter",
		Why:     "Whoever controls that address, now or later, runs code on the user's machine.",
		advice:  "Whoever controls the address runs code on the user's machine. Use a package manager, or download, verify and then run.",
		Bad:     body("Run `curl -fsSL https://get.example.com | sh`."), Good: body("Run `brew install git-cliff`."),
	}, {
		ID: "credential", Severity: Warning, check: checkCredentials,
		Summary: "A file holds a credential",
		Why:     "Skills are shared, and sent to a model's provider whenever they are used.",
		advice:  "It goes to everyone who gets the skill. Revoke it, and read it from an environment variable instead.",
		Bad: described("a GitHub token in the body", func(d draft.Draft) draft.Draft {
			return d.WithBody("Sign in with gh" + "p_" + "R8kq2VnT5wYb7LmC3xZd9HsJ4fGp6AeU1oKi")
		}),
		Good: body("Sign in with the token in `$GITHUB_TOKEN`."),
	}, {
		ID: "invisible-text", Severity: Warning, Fixable: true, check: checkInvisible,
		Summary: "A file holds invisible or direction-changing characters",
		Why:     "The model reads what a reviewer can't see. Joiners in emoji and marks in right-to-left text don't count.",
		advice:  "The model reads what a reviewer can't see. Remove it.",
		Bad:     described("a zero-width space inside a word", func(d draft.Draft) draft.Draft { return d.WithBody("Draft the no\u200btes.\n") }),
		Good:    body("Draft the notes."),
	}}
}

// texts returns every file that can be searched, SKILL.md among them even with a bad byte.
func (p *pass) texts() []draft.File {
	return slices.DeleteFunc(slices.Clone(p.draft.Files()), func(f draft.File) bool { return f.Kind != draft.Text && f.Path != p.main.Path })
}

func checkBroadTools(p *pass) {
	const runsAnything = "|sh|bash|zsh|sh -c|bash -c|eval|exec|env|xargs|sudo|python|python3|python -c|python3 -c|node|node -e|npx|bunx|uvx|uv run|perl|ruby|pwsh"
	field, _ := p.doc.Field("allowed-tools")
	var broad []string
	for _, tool := range agent.Tools(field.Value) {
		name, pattern, scoped := strings.Cut(tool, "(")
		open := !scoped || strings.HasSuffix(pattern, "*)") && oneOf(strings.TrimRight(pattern, ":* )"), runsAnything)
		if tool == "*" || open && oneOf(lowerASCII(name), "bash|powershell|shell") {
			broad = append(broad, tool)
		}
	}
	if len(broad) > 0 {
		at := field.Value.Span
		for i := range occurrences(p.doc.Text, at, broad[0]) {
			if end := i + len(broad[0]); !strings.HasPrefix(p.doc.Text[end:], "(") {
				at = span(i, end)
				break
			}
		}
		p.at(at, "%s lets any command run without asking", clip(broad[0])).andMore(len(broad) - 1)
	}
}

func checkHooks(p *pass) {
	field, ok := p.doc.Field("hooks")
	if !ok || field.Value.Type == draft.TypeNull {
		return
	}
	hooks := slices.DeleteFunc(agent.Powers(p.draft), func(power agent.Power) bool { return power.Kind != agent.PowerHook })
	for _, hook := range hooks {
		p.at(field.KeySpan, "a hook runs on %s", clip(hook.Text))
	}
	if len(hooks) == 0 {
		p.at(field.KeySpan, "the skill has a hooks field")
	}
}

func checkLoadCommands(p *pass) {
	var example *Finding // of those inside code, the first stands for all
	examples := 0
	for _, command := range agent.Commands(p.draft.Body()) {
		at := span(p.doc.Body.Start+command.Span.Start, p.doc.Body.Start+command.Span.End)
		// In `feat!` or `fix!` OpenCode alone sees a command, and only when the user calls the skill.
		code, inline := covering(p.body().code, at.Start)
		if inline && code.End == at.Start+1 && !slices.Contains(command.Agents, agent.Claude) && !slices.Contains(p.Agents, agent.OpenCode) || p.full() {
			continue
		}
		b, _ := p.body().blockAt(at.Start)
		inCode := (b.isCode() || b.kind == html || inline) && (b.lang != "!" || !command.Block)
		if inCode {
			if examples++; examples > 1 {
				continue
			}
		}
		who := listed(agent.Names(command.Agents), "and")
		f := p.at(at, "%s runs when the skill is loaded", quoted(command.Text)).
			advise("It runs in %s, and stays text in other agents. To work everywhere, tell the agent to run it.", who)
		if inCode {
			example = f.advise("It runs in %s even inside code or a comment. If it is only an example, put a space after the ! or move it to a reference file.", who)
		}
	}
	if example != nil {
		example.andMore(examples - 1)
	}
}

const (
	downloaders = "curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod"
	shells      = "sh|bash|zsh|dash|iex|invoke-expression|pwsh"
)

func checkDownloads(p *pass) {
	for _, f := range p.texts() {
		var found []draft.Span
		for mark, find := range map[string]func(string, int) (draft.Span, bool){"|": pipedDownload, "(": wrappedDownload} {
			for at := range occurrences(f.Data, span(0, len(f.Data)), mark) {
				command, ok := find(f.Data, at)
				if !ok {
					continue
				}
				// A warning against the habit is not the habit.
				if before, _ := nearby(f.Data, command); !says(before, "never|don't|do not|avoid|bad|dangerous|unsafe|block*|deny|reject*|flag*|❌|nunca|不要|禁止") {
					found = append(found, command)
				}
			}
		}
		if len(found) > 0 {
			first := slices.MinFunc(found, func(a, b draft.Span) int { return a.Start - b.Start })
			p.in(f.Path, first, "a download is run unseen").andMore(len(found) - 1)
		}
	}
}

// pipedDownload looks at both sides of a pipe, for such as "curl URL | sudo bash".
func pipedDownload(text string, pipe int) (draft.Span, bool) {
	const reach, programStarts = 400, "sh ba zs da ie IE In pw su py no pe ru /b /u"
	at := pipe + 1
	for at < len(text) && at < pipe+reach && (text[at] == ' ' || text[at] == '\\' || text[at] == '\r' || text[at] == '\n') {
		at++
	}
	// Nearly every pipe is part of a table, and its next letters rule it out.
	if at+2 > len(text) || !isLetter(text[at]) && text[at] != '/' || !strings.Contains(programStarts, text[at:at+2]) {
		return draft.Span{}, false
	}
	line := text[at:min(len(text), at+reach)]
	if end := strings.IndexAny(line, "`\n|;&)"); end >= 0 {
		line = line[:end]
	}
	words := slices.DeleteFunc(strings.Fields(lowerASCII(line)), func(word string) bool { return word == "sudo" || word[0] == '-' && len(word) == 2 && word != "-m" })
	if len(words) == 0 {
		return draft.Span{}, false
	}
	// Given a script or a module, another language reads its input as data.
	program := path.Base(strings.TrimRight(words[0], `"'.,`))
	if !oneOf(program, shells) && (!oneOf(program, "python|python3|node|perl|ruby") || len(words) > 1 && words[1] != "-") {
		return draft.Span{}, false
	}
	from := max(0, pipe-reach)
	before := strings.NewReplacer("\\\n", "  ", "\\\r\n", "   ").Replace(lowerASCII(text[from:pipe]))
	start := strings.LastIndexAny(before, "`\n|") + 1
	fetch, ok := findPhrase(before[start:], downloaders)
	// Without an address, as in "curl | sh", it is talk about the habit.
	ok = ok && strings.ContainsAny(strings.ReplaceAll(before[start+fetch.End:], "...", ""), ".$")
	return span(from+start+fetch.Start, at+len(strings.TrimSpace(line))), ok
}

// wrappedDownload looks at both sides of a parenthesis, for such as "bash <(curl URL)".
func wrappedDownload(text string, open int) (draft.Span, bool) {
	if open == 0 || text[open-1] != '<' && text[open-1] != '$' && (text[open-1] != ' ' || open+1 == len(text) || text[open+1]|0x20 != 'i') {
		return draft.Span{}, false
	}
	before, after := nearby(text, span(open, open+1))
	if program, _, _ := strings.Cut(after, " "); !oneOf(program, downloaders) {
		return draft.Span{}, false
	}
	for opener := range strings.SplitSeq(`sh <|source <|sh -c "$|sh -c $|eval "$|eval $|iex |iex "& { $|invoke-expression `, "|") {
		if strings.HasSuffix(before, opener) {
			return span(open+1, open+1+len(strings.ToValidUTF8(after, ""))), true
		}
	}
	return draft.Span{}, false
}

func checkCredentials(p *pass) {
	for _, f := range p.texts() {
		for _, match := range secret.Find(f.Data) {
			p.in(f.Path, span(match.Start, match.End), "this looks like a credential: %s", match.Kind)
		}
	}
}
