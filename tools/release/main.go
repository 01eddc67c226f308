// Command release builds an archive for each system, with checksums. Run it from the top of a clone.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra/doc"

	"skills-tui/cli"
)

const program = "skills-tui"

func main() {
	out := flag.String("o", "dist", "the folder for the archives")
	targets := flag.String("targets", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "the systems to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*out, strings.Fields(*targets)); err != nil {
		log.Fatal(err)
	}
}

func release(out string, targets []string) error {
	scratch, err := os.MkdirTemp("", program+"-release-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	stage := filepath.Join(scratch, program) // each archive unpacks into this one folder
	if err := errors.Join(os.Mkdir(stage, 0o755), os.MkdirAll(out, 0o755)); err != nil {
		return err
	}
	if err := stageDocs(stage); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		name, archive, err := build(stage, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// stageDocs writes everything that the archives have in common.
func stageDocs(stage string) error {
	for _, name := range []string{"README.md", "LICENSE", "CHANGELOG.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return fmt.Errorf("run this from the top of the repository: %w", err)
		}
		if err := os.WriteFile(filepath.Join(stage, name), text, 0o644); err != nil {
			return err
		}
	}
	man, completions := filepath.Join(stage, "man"), filepath.Join(stage, "completions")
	root := cli.Command()
	root.DisableAutoGenTag = true
	return errors.Join(
		os.CopyFS(filepath.Join(stage, "docs"), os.DirFS("docs")),
		os.Mkdir(man, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: program}, man),
		os.Mkdir(completions, 0o755),
		root.GenBashCompletionFileV2(filepath.Join(completions, program+".bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_"+program)),
		root.GenFishCompletionFile(filepath.Join(completions, program+".fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, program+".ps1")),
	)
}

// build compiles the program into the stage, and returns the stage as an archive.
func build(stage, target string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(target, "/")
	base := fmt.Sprintf("%s_%s_%s", program, system, arch)
	binary, name, pack := filepath.Join(stage, program), base+".tar.gz", tarball
	if system == "windows" {
		binary, name, pack = binary+".exe", base+".zip", zipFile
	}
	defer func() { _ = os.Remove(binary) }()
	compile := exec.Command("go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", binary, ".")
	compile.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}
	archive, err = pack(os.DirFS(filepath.Dir(stage)))
	return name, archive, err
}
