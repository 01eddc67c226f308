package agent

import (
	"strings"
	"sync"

	"skills-tui/draft"
)

var profiles = sync.OnceValue(func() []Profile {
	return []Profile{claude(), codex(), gemini(), openCode(), pi(), copilot(), cursor(), crush(), alisio(), upload()}
})

// Portable is no agent in particular: a strict reader of the open format, whose
// index has no budget and which hands over the body as it is.
func Portable() Profile {
	return Profile{
		Name:   "A strict reader",
		Layout: Layout{SkipsNodeModules: true},
		parser: parser{
			fences: wholeLines, yaml: dialect{surrogates: true}, text: anyScalar,
			name:        nameRule{tidy: draft.OneLine},
			description: descriptionRule{tidy: draft.OneLine},
			hidden:      hiddenByFlag,
		},
	}
}

func claude() Profile {
	home := user(".claude").or("CLAUDE_CONFIG_DIR")
	return Profile{
		ID: Claude, Name: "Claude Code", Source: "measured on 2.1.358", Measured: true,
		Automatic: true, Reload: "automatic", Invoke: "/", Program: "claude",
		Layout: Layout{Depth: 1, Hidden: true, SkipsRootFile: true},
		places: []place{home.in("skills"), project(".claude/skills", toTop)},
		marks:  []place{home, user(".claude.json"), project(".claude", atEnds), project("CLAUDE.md", atEnds)},
		parser: parser{
			maxBytes: 1_000_000, fences: firstDashes, repair: quoteSpecials, fallback: dropFields, text: javaScriptText,
			yaml:        dialect{surrogates: true, controls: true, blankTabs: true, indentsContinuations: true, duplicates: anyKey},
			name:        nameRule{ignored: true},
			description: descriptionRule{fromBody: firstLine, tidy: plainLine, appends: "when_to_use"},
			hidden:      hiddenFromClaude,
		},
		listing: listing{
			escapesAngles: true, limit: limit{1536, utf16Units}, ellipsis: "…",
			budget: 30_000, builtIn: 6_310, overhead: 5, fit: dropWhatDoesNotFit,
			note: "The budget is that of the default model, and is smaller on one with less context. In use, the least used skills lose their descriptions first.",
		},
		deliver: deliverClaude, Substitutes: true,
	}
}

func codex() Profile {
	home := user(".codex").or("CODEX_HOME")
	return Profile{
		ID: Codex, Name: "Codex", Source: "measured on 0.177.4", Measured: true,
		Automatic: true, Reload: "automatic", Invoke: "$", Program: "codex",
		Layout: Layout{Depth: 6, IntoSkills: true, Clash: BothListed},
		places: []place{project(".codex/skills", inCwd), project(".agents/skills", toRepoRoot), user(".agents/skills"), home.in("skills")},
		marks:  []place{home, project(".codex", atEnds)},
		parser: parser{
			skipsLinkedFile: true, needsUTF8: true, keepsBOM: true, fences: trimmedLines, repair: quoteColons, text: anyScalar,
			yaml:        dialect{duplicates: keysThatCodexIgnores},
			name:        nameRule{limit: limit{64, characters}, tidy: draft.OneLine},
			description: descriptionRule{tidy: draft.OneLine},
			types: []typeRule{
				{"name", "text", notCollection}, {"description", "text", notCollection},
				{"metadata", "a mapping whose short-description is text", codexMetadata},
			},
			retriesTypes: true,
			hidden:       hiddenBySidecar,
		},
		listing: listing{
			limit: limit{1024, characters}, ellipsis: "...", namesOnly: true,
			budget: 21_700, builtIn: 230, overhead: 14, countsPath: true, fit: leaveOutTheRest,
			note: "By default the model gets names and paths only, so the name has to say what the skill is for. `--disable omit_skill_descriptions` brings descriptions back.",
		},
		deliver: deliverWholeFile,
	}
}

func gemini() Profile {
	home := user("").or("GEMINI_CLI_HOME")
	return Profile{
		ID: Gemini, Name: "Gemini CLI", Source: "measured on 0.72.0", Measured: true,
		Reload: "/skills reload", Program: "gemini",
		Layout: Layout{Depth: 1, SkipsNodeModules: true},
		places: []place{project(".agents/skills", inCwd), project(".gemini/skills", inCwd), home.in(".agents/skills"), home.in(".gemini/skills")},
		marks:  []place{home.in(".gemini"), project(".gemini", atEnds), project("GEMINI.md", atEnds)},
		parser: parser{
			readsUTF16: true, fences: linesAroundText, fallback: scanLines, text: yaml11Text,
			yaml:        dialect{surrogates: true, blankTabs: true, knownTagsOnly: true, noFinalBlank: true},
			name:        nameRule{required: true, mayBeEmpty: true, tidy: dashForPathCharacters},
			description: descriptionRule{mayBeEmpty: true},
		},
	}
}

func openCode() Profile {
	config := user(".config").or("XDG_CONFIG_HOME").in("opencode")
	return Profile{
		ID: OpenCode, Name: "OpenCode", Source: "measured on 1.19.5", Measured: true,
		Reload: "restart", Invoke: "/", Program: "opencode",
		Layout: Layout{IntoSkills: true, Hidden: true, Clash: Unpredictable},
		places: []place{
			project(".opencode/skills", toTop).visibleOnly(), project(".opencode/skill", toTop).visibleOnly(),
			project(".agents/skills", toTop), project(".claude/skills", toTop),
			config.in("skills").visibleOnly(), config.in("skill").visibleOnly(), user(".opencode/skills").visibleOnly(),
			user(".agents/skills"), user(".claude/skills"),
		},
		marks: []place{config, project(".opencode", atEnds), project("opencode.json", atEnds)},
		parser: parser{
			fences: untilDashesOrEnd, repair: blockColons, repairsPlainFenceOnly: true, text: yaml11Text,
			yaml:        dialect{surrogates: true, blankTabs: true, ignoresTabs: true, keyAfterList: true, knownTagsOnly: true, noFinalBlank: true},
			name:        nameRule{required: true, mayBeEmpty: true},
			description: descriptionRule{mayBeEmpty: true},
		},
		deliver: deliverOpenCode, Substitutes: true,
	}
}

func pi() Profile {
	home := user(".pi/agent").or("PI_CODING_AGENT_DIR")
	return Profile{
		ID: Pi, Name: "pi", Source: "measured on 1.11.0", Measured: true,
		Reload: "/reload", Invoke: "/skill:", Program: "pi",
		Layout: Layout{SkipsNodeModules: true, IgnoreFiles: true},
		places: []place{
			project(".pi/skills", inCwd).exactNameOnly(), project(".agents/skills", toTop),
			home.in("skills").exactNameOnly(), user(".agents/skills"),
		},
		marks: []place{home, project(".pi", atEnds)},
		parser: parser{
			anyCase: true, fences: untilDashes, text: coreText,
			yaml:   dialect{surrogates: true, controls: true, blankTabs: true, indentsContinuations: true, noFinalBlank: true},
			name:   nameRule{anyType: true},
			hidden: hiddenByFlag,
		},
		deliver: deliverPi,
	}
}

func copilot() Profile {
	home := user(".copilot").or("COPILOT_HOME")
	return Profile{
		ID: Copilot, Name: "Copilot CLI", Source: "measured on 1.0.102", Measured: true,
		Reload: "/skills reload", Invoke: "/", Program: "copilot",
		places: []place{
			project(".github/skills", toTop), project(".agents/skills", toTop), project(".claude/skills", toTop),
			home.in("skills"), user(".agents/skills").unless("COPILOT_HOME"), listedIn("COPILOT_SKILLS_DIRS"),
		},
		marks: []place{home, project(".github/skills", atEnds), project(".github/copilot-instructions.md", atEnds)},
		parser: parser{
			maxBytes: 1 << 20, fences: wholeLines, text: serdeText,
			yaml: dialect{noFinalNewline: true, anyRoot: true},
			name: nameRule{
				limit: limit{64, characters}, tidy: dashForSpaces,
				pattern: namePattern{copilotName, "starts with an ASCII letter or digit and holds only those, spaces and . _ : -"},
			},
			description: descriptionRule{mayBeEmpty: true, fromBody: firstThreeLines, limit: limit{1024, utf16Units}},
			types: []typeRule{
				{"name", "text", isSerdeText}, {"description", "text", isSerdeText},
				{"argument-hint", "text", textOrNothing}, {"allowed-tools", "text or a list of text", textOrTexts},
				{"user-invocable", "true or false", isBool}, {"disable-model-invocation", "true or false", isBool},
			},
			hidden: hiddenByFlag,
		},
		listing: listing{budget: 15_000, overhead: 94, fit: nameTheRest},
	}
}

func cursor() Profile {
	var places []place
	dirs := []string{".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"}
	for _, dir := range dirs {
		places = append(places, project(dir, atEnds))
	}
	for _, dir := range dirs {
		places = append(places, user(dir))
	}
	return Profile{
		ID: Cursor, Name: "Cursor", Source: "read from its documentation",
		Reload: "restart", Invoke: "/", Program: "cursor",
		Layout: Layout{Clash: Unpredictable},
		places: places,
		marks:  []place{user(".cursor"), project(".cursor", atEnds)},
		parser: parser{
			fences: wholeLines, yaml: dialect{surrogates: true}, text: coreText,
			name:   nameRule{required: true, folder: sameName},
			hidden: hiddenByFlag,
		},
	}
}

func crush() Profile {
	const own = "CRUSH_SKILLS_DIR"
	config := user(".config").or("XDG_CONFIG_HOME")
	return Profile{
		ID: Crush, Name: "Crush", Source: "read from its source of 2026-08-21",
		Reload: "restart", Program: "crush",
		Layout: Layout{IntoSkills: true, Hidden: true, Clash: LastPathWins},
		places: []place{
			project(".agents/skills", atEnds), project(".crush/skills", atEnds), project(".claude/skills", atEnds), project(".cursor/skills", atEnds),
			config.in("crush/skills").unless(own), config.in("agents/skills").unless(own),
			user(".agents/skills").unless(own), user(".claude/skills").unless(own), listedIn(own),
		},
		marks: []place{config.in("crush"), project(".crush", atEnds), project("crush.json", atEnds)},
		parser: parser{
			fences: afterBlankLines, text: anyScalar,
			name: nameRule{
				required: true, limit: limit{64, utf8Bytes}, folder: strings.EqualFold,
				pattern: namePattern{hyphenated, "is ASCII letters and digits joined by single hyphens"},
			},
			description: descriptionRule{limit: limit{1024, utf8Bytes}},
			types: []typeRule{
				{"metadata", "a mapping with no lists or mappings inside", flatMapping}, {"license", "text", notCollection}, {"compatibility", "text", notCollection},
				{"user-invocable", "true or false", yaml11Bool}, {"disable-model-invocation", "true or false", yaml11Bool},
			},
			refuses: longCompatibility(utf8Bytes),
			hidden:  hiddenByFlag,
		},
	}
}

func alisio() Profile {
	config := user(".config").or("XDG_CONFIG_HOME").in("alisio")
	return Profile{
		ID: Alisio, Name: "Alisio", Source: "read from its documentation and loader",
		Reload: "restart", Program: "alisio",
		Layout: Layout{Depth: 5, SkipsLinks: true},
		places: []place{
			project(".agents/skills", toRepoRoot), project(".alisio/skills", toRepoRoot), project(".claude/skills", toRepoRoot),
			user(".agents/skills"), config.in("skills"),
		},
		marks: []place{config, project(".alisio", atEnds)},
		parser: parser{
			maxBytes: 64 << 10, fences: wholeLines, yaml: dialect{surrogates: true}, text: coreText,
			name:        nameRule{required: true, limit: limit{64, characters}, pattern: specName()},
			description: descriptionRule{limit: limit{1024, utf16Units}},
		},
		listing: listing{budget: 24_000, overhead: 5, note: "Past the budget, the index is replaced by a search tool."},
	}
}

func upload() Profile {
	return Profile{
		ID: Upload, Name: "claude.ai", Source: "read from its documentation and packager",
		Reload: "upload again",
		parser: parser{
			needsUTF8: true, keepsBOM: true, fences: wholeLines, yaml: dialect{duplicates: anyKey}, text: yaml11Text,
			name:        nameRule{required: true, limit: limit{64, characters}, pattern: specName(), folder: sameName, tidy: strings.TrimSpace},
			description: descriptionRule{limit: limit{1024, characters}, tidy: strings.TrimSpace},
			refuses:     refusedByUpload,
		},
	}
}
