package provider

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"skills-tui/termtext"
)

// lookupTimeout bounds the small requests, such as a model list, that no model has to answer.
const lookupTimeout = 20 * time.Second

func (s *server) newClient() *http.Client {
	const maxRedirects = 5
	return &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if origin(next.URL) == origin(s.base) && len(via) < maxRedirects {
			return nil
		}
		return &Error{
			Kind:    BadConfig,
			Message: s.host + " redirects to " + quote(next.URL.Scheme+"://"+next.URL.Host, s.config.Key) + ", which was sent nothing",
			Advice:  "If you trust that address, use it as the base URL.",
		}
	}}
}

// Do sends a request, and gives every failure as an *Error. The SDK sends through
// it too, because the SDK's own errors lose the status or the reason of most bodies.
func (s *server) Do(req *http.Request) (*http.Response, error) {
	res, err := s.client.Do(req)
	if err != nil {
		return nil, s.unreachable(err)
	}
	if res.StatusCode >= http.StatusMultipleChoices {
		defer res.Body.Close()
		return nil, s.refusal(res)
	}
	return res, nil
}

func (s *server) unreachable(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err // without the URL, whose query may be private
	}
	e := &Error{Kind: Unreachable, Advice: "Check the base URL and the network, then try again."}
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, badName := errors.AsType[*net.DNSError](err)
	op, _ := errors.AsType[*net.OpError](err)
	switch {
	case badCertificate:
		e.Advice = "Check the base URL, or add the server's certificate authority to this machine's trusted ones."
	case errors.Is(err, http.ErrSchemeMismatch):
		e.Advice = "Start the base URL with http:// instead."
	case badName:
		e.transient = !lookup.IsNotFound
	case op != nil && op.Op == "dial" && s.local:
		err, e.Advice = op.Err, "Start the server, or check the base URL and its port."
	default:
		e.transient = true
	}
	e.Message = saying("can't reach "+s.host, quote(err.Error(), s.config.Key))
	return e
}

// request makes a request for an endpoint that the SDK doesn't cover. With a body it is a POST.
func (s *server) request(ctx context.Context, u *url.URL, body any) (*http.Request, error) {
	method, data := http.MethodGet, []byte(nil)
	if body != nil {
		var err error
		if data, err = json.Marshal(body); err != nil {
			return nil, &Error{Kind: BadConfig, Message: "the request can't be written: " + termtext.Line(err.Error()), Advice: "Check the model's settings."}
		}
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(data))
	if err != nil {
		return nil, s.unreachable(err)
	}
	req.Header.Set("Content-Type", "application/json")
	switch {
	case s.config.Key == "":
	case s.preset.ID == anthropic: // its model list is the native endpoint
		req.Header.Set("X-Api-Key", s.config.Key)
		req.Header.Set("Anthropic-Version", "2023-06-01")
	default:
		req.Header.Set("Authorization", "Bearer "+s.config.Key)
	}
	return req, nil
}

// lookUp fetches a small JSON document.
func (s *server) lookUp(caller context.Context, u *url.URL, body any) (gjson.Result, error) {
	const maxDocument = 32 << 20
	ctx, dog := watch(caller, min(lookupTimeout, s.config.IdleTimeout), s.host)
	defer dog.stop()
	req, err := s.request(ctx, u, body)
	if err != nil {
		return gjson.Result{}, err
	}
	res, err := s.Do(req)
	if err != nil {
		return gjson.Result{}, blame(caller, ctx, err)
	}
	defer res.Body.Close()
	data, err := io.ReadAll(io.LimitReader(dog.reader(res.Body), maxDocument))
	if err != nil {
		return gjson.Result{}, blame(caller, ctx, s.unreachable(err))
	}
	if !gjson.ValidBytes(data) {
		return gjson.Result{}, s.notAPI(string(data))
	}
	document := gjson.ParseBytes(data)
	return document, s.errorIn(document)
}
