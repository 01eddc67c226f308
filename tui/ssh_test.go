//go:build unix

package tui_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skills-tui/tui/termtest"
)

// sshd starts a real server on loopback, with keys of its own, that runs nothing
// but the program on this machine. It returns a function that connects to it.
func (m *machine) sshd() func() *termtest.Terminal {
	t := m.t
	t.Helper()
	find := func(name string) string {
		for _, path := range []string{name, "/usr/sbin/" + name} {
			if found, err := exec.LookPath(path); err == nil {
				return found
			}
		}
		t.Skipf("%s is not installed, so there is no real connection to cut", name)
		return ""
	}
	server, client, keygen := find("sshd"), find("ssh"), find("ssh-keygen")
	// As root, sshd needs this empty folder, which a service manager would make.
	if os.Geteuid() == 0 && os.Mkdir("/run/sshd", 0o755) == nil {
		t.Cleanup(func() { _ = os.Remove("/run/sshd") })
	}
	for _, key := range []string{"host", "user"} {
		if output, err := exec.Command(keygen, "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(m.home, key)).CombinedOutput(); err != nil {
			t.Fatalf("ssh-keygen: %v\n%s", err, output)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	_ = listener.Close()
	m.write("known_hosts", "scratch "+m.read("host.pub"))
	m.write("sshd_config", fmt.Sprintf(`ListenAddress 127.0.0.1:%d
HostKey %[2]s/host
AuthorizedKeysFile %[2]s/user.pub
AuthenticationMethods publickey
DisableForwarding yes
PermitUserRC no
PidFile none
StrictModes no
UsePAM no
SetEnv HOME=%[2]s
ForceCommand cd %[3]s && exec env -i TERM=xterm-256color %[4]s %[5]s
`, port, m.home, m.project, strings.Join(m.env, " "), testProgram(t)))

	daemon := exec.Command(server, "-D", "-e", "-f", filepath.Join(m.home, "sshd_config"))
	log, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	daemon.Env, daemon.Stderr = []string{}, writer
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	_ = writer.Close()
	t.Cleanup(func() { _ = daemon.Process.Kill(); _ = daemon.Wait(); _ = log.Close() })
	said := ""
	for lines := bufio.NewScanner(log); !strings.Contains(said, "Server listening"); said += lines.Text() + "\n" {
		if !lines.Scan() {
			t.Fatalf("sshd did not start:\n%s", said)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()

	args := []string{"-F", "none", "-i", "user", "-p", fmt.Sprint(port),
		"-o", "BatchMode=yes", "-o", "IdentitiesOnly=yes", "-o", "UserKnownHostsFile=known_hosts", "-o", "HostKeyAlias=scratch", "127.0.0.1"}
	probe := exec.Command(client, args...)
	probe.Dir, probe.Env = m.home, []string{}
	if output, _ := probe.CombinedOutput(); strings.Contains(string(output), "Permission denied") && os.Getenv("CI") == "" {
		t.Skipf("sshd won't let this account in, as happens when it is locked: %s", output)
	}
	return func() *termtest.Terminal {
		return termtest.Start(t, termtest.Options{Dir: m.home}, client, append([]string{"-t"}, args...)...)
	}
}

func TestACutSSHConnectionLosesNothing(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	connect := m.sshd()
	term := connect()
	term.WaitFor("What should the skill do?")
	term.Type("Sort mail")
	term.Press("ctrl+t", "enter")
	term.Type("Typed over SSH ")
	term.WaitFor("Typed over SSH")
	term.Signal(syscall.SIGKILL)
	term.WaitExit()
	m.waitReleased()

	term = connect()
	term.WaitFor("Unfinished: sort-mail")
	term.Press("enter")
	term.WaitFor("Typed over SSH")
	term.Press("s")
	term.WaitFor("Save globally")
	term.Press("g")
	term.WaitFor("Saved sort-mail")
	wantAll(t, "the skill", m.read(".agents/skills/sort-mail/SKILL.md"), "Typed over SSH ")
	term.Press("q")
	term.WaitExit()
}

// waitReleased waits until the program at the far end has stored its work and let go of it.
func (m *machine) waitReleased() {
	m.t.Helper()
	termtest.Start(m.t, termtest.Options{}, "/bin/cat").WaitUntil("the work is put away", func() bool {
		works, _ := m.openEnv().Store.Works()
		return len(works) == 1 && !works[0].Busy
	})
}
