package provider_test

import (
	"context"
	"errors"
	"testing"

	"skills-tui/provider"
	"skills-tui/provider/providertest"
)

func TestCancelClosesTheRequestAndKeepsWhatArrived(t *testing.T) {
	hungUp := make(chan bool, 1)
	server := providertest.New(t, func(w *providertest.Response, _ providertest.Request) {
		w.Text("so far")
		hungUp <- !w.Hold(nil)
	})
	ctx, cancel := context.WithCancel(t.Context())
	reply, err := server.Model().Stream(ctx, provider.Ask("guide", "idea"), func(provider.Event) { cancel() })
	if !errors.Is(err, context.Canceled) || reply.Text != "so far" || reply.Finish != provider.Interrupted || !<-hungUp {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestStreamsAWholeReply(t *testing.T) {
	const text = "A reply in several chunks: año, 预算."
	reply, err := providertest.New(t, providertest.Say(text)).Model().Stream(t.Context(), provider.Ask("guide", "idea"), nil)
	if err != nil || reply.Text != text || reply.Finish != provider.Stop || reply.Usage.Input != 3 {
		t.Errorf("got %+v, %v", reply, err)
	}
}
