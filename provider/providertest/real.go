package providertest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"skills-tui/provider"
)

// RealContext is the largest context of the model that the real servers load.
// A prompt costs it one token a byte.
const RealContext = 32768

// Both templates are ChatML, with tool calls as JSON between <tool_call> tags.
const (
	jinjaTemplate = `{%- if tools %}<|im_start|>system
{% for tool in tools %}{{ tool | tojson }}
{% endfor %}<|im_end|>
{% endif %}
{%- for m in messages %}<|im_start|>{{ m.role }}
{% if m.content %}{{ m.content }}{% endif %}
{%- if m.tool_calls %}{% for call in m.tool_calls %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}{% endif %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`

	modelfile = `FROM ./scripted.gguf
TEMPLATE """{{ if .Tools }}<|im_start|>system
{{ range .Tools }}{{ .Function }}
{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
`
)

// CallText is the reply that a real server turns into a tool call.
func CallText(name, arguments string) string {
	return fmt.Sprintf("<tool_call>\n{\"name\": %q, \"arguments\": %s}\n</tool_call>", name, arguments)
}

// LlamaCpp starts a real llama-server that answers every prompt with reply, and
// returns the settings that reach it. Flags are added to its command line. The
// test is skipped when the program isn't installed.
func LlamaCpp(t testing.TB, reply string, flags ...string) provider.Config {
	t.Helper()
	s := newReal(t, "llama-server", reply)
	s.serve("/health", append([]string{
		"-m", "scripted.gguf", "--alias", ModelName, "--host", "127.0.0.1", "--port", s.port,
		"--offline", "--no-ui", "-np", "1", "-t", "1", "-c", strconv.Itoa(RealContext),
	}, flags...)...)
	return provider.Config{Provider: "llamacpp", BaseURL: s.url + "/v1", Model: ModelName, IdleTimeout: time.Minute}
}

// Ollama is LlamaCpp for a real Ollama.
func Ollama(t testing.TB, reply string) provider.Config {
	t.Helper()
	s := newReal(t, "ollama", reply)
	s.write("Modelfile", []byte(modelfile+"PARAMETER num_thread 1\n"))
	s.serve("/api/version", "serve")
	if output, err := s.command("create", ModelName, "-f", "Modelfile").CombinedOutput(); err != nil {
		t.Fatalf("ollama create: %v\n%s", err, output)
	}
	return provider.Config{Provider: provider.Ollama, BaseURL: s.url + "/v1", Model: ModelName, IdleTimeout: time.Minute}
}

type realServer struct {
	t                       testing.TB
	program, dir, port, url string
}

func newReal(t testing.TB, name, reply string) *realServer {
	t.Helper()
	program, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not on PATH, so there is no real server to test against", name)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	s := &realServer{t: t, program: program, dir: t.TempDir(), port: port, url: "http://127.0.0.1:" + port}
	s.write("scripted.gguf", scriptedModel(reply))
	return s
}

func (s *realServer) write(name string, data []byte) {
	if err := os.WriteFile(filepath.Join(s.dir, name), data, 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// command runs the program with a scratch home, and interrupts it when the test ends.
func (s *realServer) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), s.program, args...)
	cmd.Dir = s.dir
	cmd.Env = []string{"HOME=" + s.dir, "OLLAMA_HOST=127.0.0.1:" + s.port, "OLLAMA_NO_CLOUD=1", "OLLAMA_MODELS=" + filepath.Join(s.dir, "models")}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // lets Ollama stop its runner
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// serve starts the server and waits until it answers at the path.
func (s *realServer) serve(path string, args ...string) {
	s.t.Helper()
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		s.t.Fatal(err)
	}
	defer log.Close()
	cmd := s.command(args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	running, exited := context.WithCancel(context.Background())
	go func() {
		_ = cmd.Wait() // it always ends by a signal
		exited()
	}()
	s.t.Cleanup(func() { <-running.Done() })

	waiting, cancel := context.WithTimeout(running, 2*time.Minute)
	defer cancel()
	for poll := time.Tick(25 * time.Millisecond); !answers(s.url + path); {
		select {
		case <-poll:
		case <-waiting.Done():
			output, _ := os.ReadFile(log.Name())
			s.t.Fatalf("%s didn't start:\n%s", s.program, output)
		}
	}
}

func answers(url string) bool {
	res, err := http.Get(url)
	if err != nil {
		return false
	}
	defer res.Body.Close()
	return res.StatusCode == http.StatusOK
}
