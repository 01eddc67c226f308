package validate

import (
	"slices"
	"strconv"
	"strings"

	"skills-tui/agent"
	"skills-tui/draft"
)

func fieldRules() []Rule {
	return []Rule{{
		ID: "field-type", Severity: Error, Fixable: true, check: checkFieldTypes,
		Summary: "A field of the open format has the wrong type",
		Why:     "The name, description, licence and compatibility note are text, and metadata is a mapping. Unquoted brackets make a list.",
		Bad:     header("description: [Drafts release notes when asked]"), Good: header(`description: "[Beta] Drafts release notes when asked"`),
	}, {
		ID: "value-unquoted", Severity: Warning, InNewDraft: Error, Fixable: true, check: checkUnquoted,
		Summary: "YAML takes unquoted text for a number, boolean, date or list",
		Why:     "The value changes in silence, as 1.10 does to 1.1, and agents that check types skip the skill.",
		advice:  "Put it in double quotes.",
		Bad:     header("metadata:\n  version: 1.10"), Good: header("metadata:\n  version: \"1.10\""),
	}, {
		ID: "metadata-nested", Severity: Warning, InNewDraft: Error, refusedBy: agent.Crush, check: checkMetadataNested,
		Summary: "A metadata value is a list or a mapping",
		Why:     "The format maps text to text. Most agents overlook more, but Crush skips the skill.",
		advice:  "Write it as one line of text, such as \"a, b\".",
		Bad:     header("metadata:\n  tags: [git, docs]"), Good: header("metadata:\n  tags: git, docs"),
	}, {
		ID: "field-value", Severity: Warning, InNewDraft: Error, Fixable: true, check: checkFieldValues,
		Summary: "An agent's field has a value that it doesn't take",
		Why:     "The setting is ignored, or the skill is skipped. Only bare true and false are booleans to every agent.",
		Bad:     header(`user-invocable: "false"`), Good: header("user-invocable: false"),
	}, {
		ID: "field-misspelt", Severity: Warning, InNewDraft: Error, Fixable: true, refusedBy: agent.Upload, check: checkMisspeltFields,
		Summary: "A key is close to a known one",
		Why:     "Agents ignore unknown keys in silence, so the setting has no effect.",
		Bad:     header("user_invocable: false"), Good: header("user-invocable: false"),
	}, {
		ID: "field-unknown", Severity: Warning, InNewDraft: Error, Fixable: true, refusedBy: agent.Upload, check: checkUnknownFields,
		Summary: "No agent knows this key",
		Why:     "Agents ignore it, and the upload to claude.ai refuses the skill. Your own keys belong under metadata.",
		advice:  "Agents ignore it. Move it under metadata, or remove it.",
		Bad:     header(`version: "1.2"`), Good: header("metadata:\n  version: \"1.2\""),
	}, {
		ID: "field-conflict", Severity: Warning, check: checkFieldConflicts,
		Summary: "Two fields contradict each other",
		Why:     "One of them has no effect, or nobody can start the skill.",
		Bad:     header("disable-model-invocation: true\nuser-invocable: false"), Good: header("user-invocable: false"),
	}, {
		ID: "guard-ignored", Severity: Warning, needs: everything, check: checkGuards,
		Summary: "Some agents ignore the setting that keeps the model from starting the skill",
		Why:     "Codex goes by agents/openai.yaml and the others by disable-model-invocation. Gemini CLI and OpenCode heed neither.",
		Bad:     header("disable-model-invocation: true"),
		Good:    header("disable-model-invocation: true").with(agent.Sidecar, "policy:\n  allow_implicit_invocation: false"),
	}, {
		ID: "codex-sidecar", Severity: Warning, needs: everything, check: checkSidecar,
		Summary: "agents/openai.yaml is not as Codex expects",
		Why:     "Codex ignores a broken file in silence, with any policy in it.",
		Bad:     body("Draft the notes.").with(agent.Sidecar, "allow_implicit_invocation: false"),
		Good:    body("Draft the notes.").with(agent.Sidecar, "policy:\n  allow_implicit_invocation: false"),
	}}
}

// known calls visit for each sound entry whose key an agent knows and whose value isn't empty.
func (p *pass) known(visit func(draft.Field, agent.FieldSpec)) {
	for _, field := range p.doc.Fields {
		if spec, ok := agent.FieldByKey(field.Key); ok && field.Fault == nil && field.Value.Type != draft.TypeNull {
			visit(field, spec)
		}
	}
}

func isCollection(v draft.Value) bool { return v.Type == draft.TypeList || v.Type == draft.TypeMap }

// quoteAsWritten offers to turn a value that fits on its line into the text that it looks like.
func (p *pass) quoteAsWritten(f *Finding, v draft.Value) {
	written := v.Span.Of(p.doc.Text)
	if (v.Style == draft.Plain && written == v.Text || v.Style == draft.Flow && written[0] != '&' && written[0] != '!') && !strings.ContainsAny(written, "\n\"") {
		p.quote(f, v.Span, written)
	}
}

func checkFieldTypes(p *pass) {
	p.known(func(field draft.Field, spec agent.FieldSpec) {
		switch v := field.Value; {
		case !spec.Standard:
		case spec.Type == agent.MapField && v.Type != draft.TypeMap:
			p.on(field, "%s is %s, not a mapping", field.Key, v.Type).advise("Write it as indented \"key: value\" lines.")
		case spec.Type == agent.TextField && (isCollection(v) || field.Key == "description" && v.Type != draft.TypeString):
			f := p.on(field, "the %s is %s, not text", field.Key, v.Type).advise("Write it as one line of text, in double quotes.")
			if field.Key == "description" {
				p.quoteAsWritten(f, v)
			}
		}
	})
}

func checkUnquoted(p *pass) {
	report := func(field draft.Field, key string, mend bool) {
		v := field.Value
		f := p.on(field, "%s is read as %s, not as text", clip(key), readAs(v))
		if v.Style == draft.Block {
			f.advise("Write it as one line of text, in double quotes.")
		}
		if mend {
			p.quoteAsWritten(f, v)
		}
	}
	p.known(func(field draft.Field, spec agent.FieldSpec) {
		v := field.Value
		if spec.Type == agent.TextField && spec.Values == nil && v.Type != draft.TypeString && field.Key != "description" && (!spec.Standard || !isCollection(v)) {
			report(field, field.Key, v.Style != draft.Flow || oneOf(field.Key, proseFields))
		}
		for _, entry := range v.Fields {
			if field.Key == "metadata" && entry.Value.Type != draft.TypeString && !isCollection(entry.Value) && (p.New || entry.Value.Type != draft.TypeNull) {
				// Some installers read a boolean here, and would take "false" for true.
				report(entry, "metadata."+entry.Key, entry.Value.Type != draft.TypeBool || p.New)
			}
		}
	})
}

// readAs describes a value as a JavaScript or Python agent will hold it.
func readAs(v draft.Value) string {
	switch v.Type {
	case draft.TypeInt, draft.TypeFloat:
		if n, err := strconv.ParseFloat(v.Text, 64); err == nil {
			return "the number " + strconv.FormatFloat(n, 'g', 15, 64)
		}
	case draft.TypeBool:
		return "the boolean " + lowerASCII(v.Text)
	}
	return v.Type.String()
}

func checkMetadataNested(p *pass) {
	metadata, _ := p.doc.Field("metadata")
	nested := slices.DeleteFunc(slices.Clone(metadata.Value.Fields), func(f draft.Field) bool { return !isCollection(f.Value) })
	if len(nested) > 0 {
		p.on(nested[0], "metadata.%s is %s, not text", clip(nested[0].Key), nested[0].Value.Type).andMore(len(nested) - 1)
	}
}

func checkFieldValues(p *pass) {
	p.known(func(field draft.Field, spec agent.FieldSpec) {
		v := field.Value
		word := lowerASCII(v.Text)
		switch {
		case spec.Type == agent.BoolField && v.Type != draft.TypeBool:
			f := p.on(field, "%s is %s, not a boolean", field.Key, v.Type).advise("Write true or false, without quotes.")
			if yes := oneOf(word, trueWords); yes || oneOf(word, falseWords) {
				p.replace(f, "Write "+strconv.FormatBool(yes), v.Span, strconv.FormatBool(yes))
			}
		case spec.Values != nil && !slices.Contains(spec.Values, v.Text):
			f := p.on(field, "%s can't be %s", field.Key, quoted(v.Span.Of(p.doc.Text))).advise("Use %s, or leave the field out.", listed(spec.Values, "or"))
			if slices.Contains(spec.Values, word) {
				p.replace(f, "Write "+word, v.Span, word)
			}
		case spec.Type == agent.MapField && !spec.Standard && v.Type != draft.TypeMap:
			p.on(field, "%s is %s, not a mapping", field.Key, v.Type).advise("Write it as indented \"key: value\" lines.")
		case spec.Type == agent.ListField && v.Type != draft.TypeString &&
			(v.Type != draft.TypeList || slices.ContainsFunc(v.Items, func(item draft.Value) bool { return item.Type != draft.TypeString })):
			p.on(field, "%s is neither text nor a list of texts", field.Key).advise("Put each item in double quotes.")
		case spec.Type == agent.ListField && strings.HasSuffix(field.Key, "-tools"):
			for _, tool := range agent.Tools(v) {
				if strings.Count(tool, "(") != strings.Count(tool, ")") {
					p.on(field, "the parentheses of %s don't match", quoted(tool)).advise("Write each rule whole, as in Bash(git log *).")
					break
				}
			}
		}
	})
}

func checkFieldConflicts(p *pass) {
	if field, _ := p.doc.Field("user-invocable"); p.flag("user-invocable", false) && p.flag("disable-model-invocation", true) {
		p.on(field, "neither the user nor the model can start this skill").advise("Remove user-invocable or disable-model-invocation.")
	}
	for _, key := range []string{"agent", "background"} {
		if field, ok := p.scalar(key); ok && lowerASCII(p.doc.Scalar("context")) != "fork" {
			p.at(field.KeySpan, "%s has no effect without context: fork", key).advise("Add \"context: fork\", or remove %s.", key)
		}
	}
	allowed, _ := p.doc.Field("allowed-tools")
	denied, _ := p.doc.Field("disallowed-tools")
	granted := agent.Tools(allowed.Value)
	slices.Sort(granted)
	for _, tool := range agent.Tools(denied.Value) {
		if _, both := slices.BinarySearch(granted, tool); both {
			p.on(denied, "%s is both allowed and disallowed", clip(tool)).advise("Remove it from one of the two lists.")
		}
	}
}

func checkGuards(p *pass) {
	const key = "disable-model-invocation"
	field, present := p.doc.Field(key)
	flagged, sidecar := p.flag(key, true), p.verdicts()[agent.Codex].HiddenBy == agent.Sidecar
	if !flagged && (!sidecar || present) {
		return
	}
	var ignoring []string
	targeted := false
	for _, profile := range profiles() {
		if verdict := p.verdicts()[profile.ID]; verdict.Status != agent.Skipped && !verdict.Hidden && profile.Measured && (len(p.Agents) == 0 || slices.Contains(p.Agents, profile.ID)) {
			ignoring, targeted = append(ignoring, profile.Name), len(p.Agents) > 0
		}
	}
	switch who := listed(ignoring, "and"); {
	case len(ignoring) == 0:
	case !flagged:
		p.about(agent.Sidecar, "only Codex heeds allow_implicit_invocation").
			advise("In %s the model can still start the skill. Add \"%s: true\" to SKILL.md.", who, key)
	case !sidecar:
		p.at(field.KeySpan, "not every agent heeds %s", key).
			advise("In %s the model can still start the skill. For Codex, set policy.allow_implicit_invocation to false in %s. Have the body ask before anything risky.", who, agent.Sidecar)
	case targeted:
		p.at(field.KeySpan, "not every agent heeds %s", key).advise("In %s the model can still start the skill. Have the body ask before anything risky.", who)
	}
}
