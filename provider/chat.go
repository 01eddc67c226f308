package provider

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

// sendChat sends a Chat Completions request. The service is built directly
// because openai.NewClient would pass OPENAI_* variables on to any address.
func (s *server) sendChat(ctx context.Context, req Request, d *dialect) (*http.Response, error) {
	base := *s.base
	base.RawQuery = ""
	var res *http.Response
	options := []option.RequestOption{
		option.WithBaseURL(base.String()),
		option.WithAPIKey(s.config.Key),
		option.WithHTTPClient(s),
		option.WithMaxRetries(0), // its retries are silent
		option.WithResponseBodyInto(&res),
	}
	for name, values := range s.base.Query() {
		options = append(options, option.WithQuery(name, values[0]))
	}
	if !d.noStream {
		options = append(options, option.WithJSONSet("stream", true))
	}
	service := openai.NewChatCompletionService()
	if _, err := service.New(ctx, s.chatParams(req, d), options...); err != nil {
		return nil, s.unreachable(err)
	}
	return res, nil
}

func (s *server) chatParams(req Request, d *dialect) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: s.config.Model}
	if req.System != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(req.System))
	}
	for _, m := range req.Messages {
		params.Messages = append(params.Messages, chatMessage(m))
	}
	for _, tool := range req.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: tool.Name, Description: openai.String(tool.Description), Parameters: tool.Parameters,
		}))
	}
	if !d.noStream && !d.noUsage {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
	}
	if d.temperature != nil {
		params.Temperature = openai.Float(*d.temperature)
	}
	switch {
	case d.limit <= 0:
	case d.limitName == maxTokens:
		params.MaxTokens = openai.Int(int64(d.limit))
	default:
		params.MaxCompletionTokens = openai.Int(int64(d.limit))
	}
	return params
}

func chatMessage(m Message) openai.ChatCompletionMessageParamUnion {
	switch {
	case m.Role == ToolResult:
		return openai.ToolMessage(m.Text, m.ToolCallID)
	case m.Role != Assistant:
		return openai.UserMessage(m.Text)
	case len(m.ToolCalls) == 0:
		return openai.AssistantMessage(m.Text)
	}
	var turn openai.ChatCompletionAssistantMessageParam
	if m.Text != "" {
		turn.Content.OfString = openai.String(m.Text)
	}
	if m.Reasoning != "" {
		turn.SetExtraFields(map[string]any{"reasoning_content": m.Reasoning})
	}
	for _, call := range m.ToolCalls {
		function := openai.ChatCompletionMessageFunctionToolCallParam{ID: call.ID}
		function.Function.Name, function.Function.Arguments = call.Name, string(argumentsObject(call))
		if call.Extra != "" {
			function.SetExtraFields(map[string]any{"extra_content": json.RawMessage(call.Extra)})
		}
		turn.ToolCalls = append(turn.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: &function})
	}
	return openai.ChatCompletionMessageParamUnion{OfAssistant: &turn}
}

// argumentsObject returns a call's arguments for sending back. Servers parse them
// again, and refuse the whole conversation over a model's malformed ones.
func argumentsObject(call ToolCall) json.RawMessage {
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(call.Arguments), &object) != nil || object == nil {
		return json.RawMessage("{}")
	}
	return json.RawMessage(call.Arguments)
}
