package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"skills-tui/agent"
	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/secret"
	"skills-tui/validate"
	"skills-tui/workflow"
)

// checker is one run of the check command.
type checker struct {
	env     *workflow.Env
	options validate.Options
	flags   checkFlags
	writing sync.Mutex // the store takes one change at a time
}

// checkTarget is a skill folder to check.
type checkTarget struct {
	dir       string // as the user would write it
	scope     string
	namesakes []validate.Installed
}

// checked is what is kept of one skill once its files are let go.
type checked struct {
	dir, name, description string
	verdicts               map[agent.ID]agent.Verdict
	findings               []locatedFinding
	fixed                  []validate.Finding
	diff                   string // what --fix would change
	err                    error  // why the fixes were not written
}

type locatedFinding struct {
	validate.Finding
	excerpt
}

func (r checked) path(f validate.Finding) string {
	return filepath.Join(r.dir, filepath.FromSlash(f.File))
}

// find returns the skills at the paths, each once, and what was wrong with any path.
func (c *checker) find(paths []string) ([]checkTarget, error) {
	if len(paths) == 0 {
		return c.installed()
	}
	var targets []checkTarget
	var trouble error
	seen := map[string]bool{}
	for _, path := range paths {
		dirs, err := skillsAt(path)
		trouble = errors.Join(trouble, err)
		for _, dir := range dirs {
			// One path never gives a skill twice.
			identity := dir
			if len(paths) > 1 {
				identity, _ = filepath.EvalSymlinks(c.absolute(dir))
			}
			if !seen[identity] {
				seen[identity], targets = true, append(targets, checkTarget{dir: dir})
			}
		}
	}
	return targets, trouble
}

func (c *checker) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.env.Places.Cwd, path)
}

// skillsAt returns the skills at or below a folder, or the one that holds a file.
func skillsAt(path string) ([]string, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, &workflow.NotFoundError{Reason: path + " doesn't exist; give a skill's folder, or a folder that holds skills"}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		dirs, err := fsio.FindSkills(path)
		if len(dirs) == 0 && err == nil {
			err = &workflow.NotFoundError{Reason: "there is no SKILL.md at or below " + path + "; give a skill's folder, or a folder that holds skills"}
		}
		return dirs, err
	}
	for dir := filepath.Dir(path); ; dir = filepath.Join(dir, "..") {
		skill, _ := fsio.LoadMain(dir) // an unreadable one is reported when it is checked
		if _, found := skill.Draft.Main(); found {
			return []string{dir}, nil
		}
		if abs, err := filepath.Abs(dir); err != nil || abs == filepath.Dir(abs) {
			return nil, &workflow.NotFoundError{Reason: path + " is not in a skill: no folder above it has a SKILL.md"}
		}
	}
}

func (c *checker) installed() ([]checkTarget, error) {
	places := c.env.Places
	skills := slices.DeleteFunc(fsio.Scan(places), func(s fsio.Installed) bool { return s.Disabled || s.Inside != "" })
	if len(skills) == 0 {
		return nil, &workflow.NotFoundError{Reason: "no skills are installed here; give a path, as in 'skills-tui check .'"}
	}
	byName := map[string][]validate.Installed{}
	for _, s := range skills {
		byName[s.Name] = append(byName[s.Name], validate.Installed{Name: s.Name, Scope: string(s.Scope), Path: places.Short(s.Dir)})
	}
	var targets []checkTarget
	for _, s := range skills {
		targets = append(targets, checkTarget{relativeTo(places.Cwd, s.Dir), string(s.Scope), byName[s.Name]})
	}
	return targets, nil
}

// relativeTo shortens an absolute path that lies in a folder, and leaves any other.
func relativeTo(folder, path string) string {
	if rel, inside := fsio.Below(folder, path); inside {
		return rel
	}
	return path
}

func (c *checker) checkAll(ctx context.Context, targets []checkTarget) ([]checked, error) {
	// Next to nothing outlives its skill, so at the default pace the collector would run without pause.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	results := make([]checked, len(targets))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(targets)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(targets) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				results[i] = c.checkOne(targets[i])
			}
		})
	}
	workers.Wait()
	return results, ctx.Err()
}

func (c *checker) checkOne(target checkTarget) checked {
	options := c.options
	options.Folder, options.Scope, options.Installed = filepath.Base(c.absolute(target.dir)), target.scope, target.namesakes
	fixing := c.flags.fix || c.flags.dryRun
	load := fsio.Load
	if options.OnlyFrontmatter && !fixing {
		load = fsio.LoadMain
	}
	skill, err := load(c.absolute(target.dir))
	d, result := skill.Draft, checked{dir: target.dir}
	if main, found := d.Main(); err != nil && (!found || main.Kind == draft.Text || main.Kind == draft.Binary) {
		return c.unreadable(target, options, err)
	}
	if fixing && err == nil {
		d = c.fix(&result, d, options)
	}
	result.describe(d, validate.Check(d, options))
	return result
}

// unreadable reports a folder that couldn't be loaded, with whatever its SKILL.md alone gives.
func (c *checker) unreadable(target checkTarget, options validate.Options, err error) checked {
	skill, _ := fsio.LoadMain(c.absolute(target.dir))
	options.OnlyFrontmatter = true
	report := validate.Check(skill.Draft, options)
	if _, found := skill.Draft.Main(); !found {
		report.Findings = nil
	}
	report.Findings = slices.Insert(report.Findings, 0, validate.Finding{
		Rule: "skill-file", Severity: validate.Error, File: draft.MainFile, Message: "the skill can't be read in full", Advice: err.Error() + ".",
	})
	result := checked{dir: target.dir}
	result.describe(skill.Draft, report)
	return result
}

// fix returns the skill as the disk holds it afterwards.
func (c *checker) fix(result *checked, d draft.Draft, options validate.Options) draft.Draft {
	mended, findings := validate.FixAll(d, options)
	if len(findings) == 0 {
		return d
	}
	if c.flags.dryRun {
		result.fixed, result.diff = findings, fixDiff(result.dir, d, mended)
		return d
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	saved, err := c.env.Store.Update(c.absolute(result.dir), d, mended)
	if result.err = err; err != nil {
		return d
	}
	result.fixed = findings
	return saved.Draft
}

func fixDiff(dir string, before, after draft.Draft) string {
	var out strings.Builder
	for _, diff := range draft.Diff(before, after) {
		old, _ := before.File(diff.Path)
		now, _ := after.File(diff.Path)
		diff.Path = strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, diff.Path)), "/")
		text := secret.Redact(draft.Unified([]draft.FileDiff{diff}))
		// A change of line endings would otherwise look like no change.
		if strings.Contains(old.Data, "\r") && !strings.Contains(now.Data, "\r") {
			text = strings.ReplaceAll(text, "\r", "^M")
		}
		out.WriteString(text)
	}
	return out.String()
}

func (r *checked) describe(d draft.Draft, report validate.Report) {
	r.name, r.description = d.Name(), d.Description()
	r.verdicts = report.Agents
	for _, f := range report.Findings {
		found := locatedFinding{Finding: f}
		if f.Line > 0 {
			file, _ := d.File(f.File)
			found.excerpt = excerptOf(file.Data, f)
		}
		r.findings = append(r.findings, found)
	}
}
