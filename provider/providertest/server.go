// Package providertest runs model servers on loopback for tests: a scripted
// OpenAI-compatible one, and real llama.cpp and Ollama reciting a given reply.
package providertest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"skills-tui/provider"
)

// ModelName is the model that every server here offers.
const ModelName = "scripted"

// A Handler answers one chat request. Handlers run concurrently.
type Handler func(w *Response, r Request)

// A Server is a scripted OpenAI-compatible server.
type Server struct {
	URL string // the base URL, ending in /v1

	http     *httptest.Server
	mu       sync.Mutex
	requests []Request
	arrived  *sync.Cond
}

// Cleaner is the part of testing.TB that a Server needs.
type Cleaner interface{ Cleanup(func()) }

// New starts a server that lasts as long as the test. Its handlers answer
// successive requests, and the last one answers all the rest.
func New(t Cleaner, handlers ...Handler) *Server {
	s := Start(handlers...)
	t.Cleanup(s.Close)
	return s
}

// Start is New for a caller that will Close the server itself.
func Start(handlers ...Handler) *Server {
	s := &Server{}
	s.arrived = sync.NewCond(&s.mu)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"object":"list","data":[{"id":"`+ModelName+`"},{"id":"`+ModelName+`-large"}]}`)
	})
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		request, err := readRequest(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		request.Index = len(s.requests)
		s.requests = append(s.requests, request)
		s.arrived.Broadcast()
		s.mu.Unlock()
		response := &Response{w: w, gone: r.Context().Done(), promptBytes: len(request.Prompt())}
		handlers[min(request.Index, len(handlers)-1)](response, request)
		response.end()
	})
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL + "/v1"
	return s
}

// Close hangs up on every client and stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Config returns the settings that reach this server.
func (s *Server) Config() provider.Config {
	return provider.Config{BaseURL: s.URL, Model: ModelName}
}

// Model returns a client of this server.
func (s *Server) Model() provider.Model {
	model, err := provider.New(s.Config())
	if err != nil {
		panic(err) // the address is our own
	}
	return model
}

// Requests returns the chat requests so far, in order of arrival.
func (s *Server) Requests() []Request { return s.Wait(0) }

// Wait blocks until n chat requests have arrived, and returns all of them.
func (s *Server) Wait(n int) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.requests) < n {
		s.arrived.Wait()
	}
	return slices.Clone(s.requests)
}

// A Request is a chat request as the server got it.
type Request struct {
	Index    int // counted from 0
	Model    string
	System   string
	Messages []provider.Message // all but the system message
	Tools    []string           // their names
	Header   http.Header
	Body     string
}

// User returns the text of the last user message.
func (r Request) User() string {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == provider.User {
			return m.Text
		}
	}
	return ""
}

// Prompt returns the text of all the messages.
func (r Request) Prompt() string {
	texts := []string{r.System}
	for _, m := range r.Messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "\n")
}

func readRequest(r *http.Request) (Request, error) {
	type function struct{ Name, Arguments string }
	var body struct {
		Model    string
		Tools    []struct{ Function function }
		Messages []struct {
			Role       provider.Role
			Content    string
			ToolCallID string `json:"tool_call_id"`
			ToolCalls  []struct {
				ID       string
				Function function
			} `json:"tool_calls"`
		}
	}
	data, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(data, &body)
	}
	request := Request{Model: body.Model, Header: r.Header, Body: string(data)}
	for _, tool := range body.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	for _, m := range body.Messages {
		if m.Role == "system" {
			request.System = m.Content
			continue
		}
		message := provider.Message{Role: m.Role, Text: m.Content, ToolCallID: m.ToolCallID}
		for _, call := range m.ToolCalls {
			message.ToolCalls = append(message.ToolCalls, provider.ToolCall{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
		request.Messages = append(request.Messages, message)
	}
	return request, err
}
