package validate

import (
	"slices"
	"strings"
	"sync"

	"skills-tui/agent"
	"skills-tui/draft"
)

var profiles = sync.OnceValue(agent.All)

const agentRuleID = "agent-load"

// agentRule runs after all others, because it adds to their findings.
func agentRule() Rule {
	return Rule{
		ID: agentRuleID, Severity: Warning, needs: theFile, check: checkAgents,
		Summary: "An agent skips or alters the skill, for a reason that no other rule covers",
		Why: "Each agent has its own parser and limits. For an agent named with --agent, whatever makes it skip the skill is an error. " +
			"That the upload refuses Claude Code's own fields is reported only for --agent upload.",
		Bad:  header("effort: high").under(Options{Agents: []agent.ID{agent.Upload}}),
		Good: header("effort: high").under(Options{Agents: []agent.ID{agent.Claude}}),
	}
}

// explains lists the rules whose findings account for a cause, the likeliest first.
func explains(cause agent.Cause) string {
	const broken = "encoding|frontmatter-missing|frontmatter-unclosed|frontmatter-shape|yaml-invalid"
	switch cause {
	case agent.CauseNoFile, agent.CauseFileName:
		return "skill-file"
	case agent.CauseLink:
		return "skill-file-link"
	case agent.CauseNested:
		return "skill-nested"
	case agent.CauseSize:
		return "skill-file|frontmatter-shape|skill-size"
	case agent.CauseEncoding:
		return "encoding"
	case agent.CauseBOM:
		return "byte-order-mark"
	case agent.CauseFence, agent.CauseYAML:
		return broken + "|value-dashes"
	case agent.CauseDuplicate:
		return "key-duplicate"
	case agent.CauseDashes:
		return "value-dashes"
	case agent.CauseComment:
		return "value-comment|yaml-invalid"
	case agent.CauseMissing:
		return "name-missing|description-missing|field-type|" + broken
	case agent.CauseType:
		return "field-type|value-unquoted|field-value|metadata-nested|name-missing|yaml-invalid"
	case agent.CauseLength:
		return "name-format|description-length|description-bytes|compatibility-length"
	case agent.CauseName:
		return "name-format|name-ascii|name-missing"
	case agent.CauseReserved:
		return "name-reserved"
	case agent.CauseFolder:
		return "name-folder|name-missing"
	case agent.CauseAngle:
		return "description-angle"
	case agent.CauseUnknownKey:
		return "field-unknown|field-misspelt"
	}
	return ""
}

// checkAgents names on each finding the agents that it affects, and reports the verdicts that no finding explains.
func checkAgents(p *pass) {
	type effect struct{ skipped, altered []string }
	effects := map[*Finding]effect{}
	unexplained := map[string]*Finding{}
	for _, profile := range profiles() {
		verdict := p.verdicts()[profile.ID]
		if verdict.Status == agent.Loads {
			continue
		}
		skips := verdict.Status == agent.Skipped
		blocks := skips && slices.Contains(p.Agents, profile.ID)
		cause := p.explanation(verdict)
		if cause == nil && (blocks || !p.accepted(verdict)) {
			if unexplained[verdict.Reason] == nil {
				unexplained[verdict.Reason] = p.reportVerdict(profile, verdict)
			}
			cause = unexplained[verdict.Reason]
		}
		for _, f := range p.findings {
			if f != cause && (!skips || p.refusedBy[f.Rule] != profile.ID) {
				continue
			}
			if blocks {
				f.Severity = Error
			}
			e := effects[f]
			if skips {
				e.skipped = append(e.skipped, profile.Name)
			} else {
				e.altered = append(e.altered, profile.Name)
			}
			effects[f] = e
		}
	}
	for f, e := range effects {
		f.Advice = strings.TrimSpace(byAgents("Skipped", e.skipped) + byAgents("Misread", e.altered) + f.Advice)
	}
}

func byAgents(what string, names []string) string {
	switch len(names) {
	case 0:
		return ""
	case len(profiles()):
		return what + " by every agent. "
	}
	return what + " by " + listed(names, "and") + ". "
}

func (p *pass) explanation(verdict agent.Verdict) *Finding {
	for rule := range strings.SplitSeq(explains(verdict.Cause), "|") {
		for _, f := range p.findings {
			if f.Rule != rule {
				continue
			}
			if key := p.keyAt(f.Span.Start); key == "" || verdict.Key == "" || key == verdict.Key || rule == "key-duplicate" || rule == "yaml-invalid" {
				return f
			}
		}
	}
	return nil
}

func (p *pass) keyAt(offset int) string {
	for _, field := range p.doc.Fields {
		if field.Entry.Start <= offset && offset < field.Entry.End {
			return field.Key
		}
	}
	return ""
}

// accepted reports a verdict that the author has chosen, by a rule's level or by using an agent's own field.
func (p *pass) accepted(verdict agent.Verdict) bool {
	if _, known := agent.FieldByKey(verdict.Key); known && verdict.Cause == agent.CauseUnknownKey {
		return true
	}
	for rule := range strings.SplitSeq(explains(verdict.Cause), "|") {
		if p.Levels[rule] == Off {
			return true
		}
	}
	return p.level() == Off
}

func (p *pass) reportVerdict(profile agent.Profile, verdict agent.Verdict) *Finding {
	const format = "%s: %s"
	field, ok := p.doc.Field(verdict.Key)
	switch {
	case !ok:
		return p.about(p.main.Path, format, profile.Name, verdict.Reason).advise("'skills-tui show --agent %s' prints what it gets.", profile.ID)
	case verdict.Cause == agent.CauseUnknownKey:
		return p.at(field.KeySpan, "%s doesn't accept %s", profile.Name, clip(field.Key)).advise("Remove the field from the copy that you upload.")
	case verdict.Cause == agent.CauseLength:
		return p.on(field, format, profile.Name, verdict.Reason).advise("Shorten it.")
	case verdict.Status == agent.Altered && field.Key == "description":
		return p.on(field, format, profile.Name, verdict.Reason).advise("It is read as %s. Write it in double quotes, on one line.", quoted(verdict.Description))
	case field.Value.Type == draft.TypeString && verdict.Cause == agent.CauseYAML:
		return p.on(field, format, profile.Name, verdict.Reason).advise("Write the value in double quotes, on one line.")
	}
	return p.on(field, format, profile.Name, verdict.Reason).advise("Change %s, or leave it out.", clip(field.Key))
}
