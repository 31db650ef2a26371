package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"assent/handlers"
)

func listen(ctx context.Context, flag, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("Assent cannot listen on %s. Stop what is using that address, or choose another with %s: %w", address, flag, err)
	}
	return listener, nil
}

func (r run) serve(ctx context.Context, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ErrorLog: slog.NewLogLogger(r.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: handlers.RequestTime, IdleTimeout: 2 * time.Minute,
	}
	failed := make(chan error, 1)
	r.announce()
	go func() { failed <- server.Serve(r.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return r.stop(ctx, server)
	}
}

func (r run) announce() {
	text := "Assent is ready at " + r.url + "\n"
	if r.DatabaseURL == "" {
		text += "Its data is in " + r.DataDir + "\n"
	}
	switch {
	case r.Local:
		text += "It is for you alone, as " + r.local.Email + ", with every role.\n"
		text += "To gate a project, run this in its checkout: assent init --url " + r.url + "\n"
		if r.localSecret.Given() {
			text += "To sign in, open " + handlers.LocalLink(r.url, "") + " with your secret at its end.\n"
		}
	case r.filled:
		text += "Open it, and sign in as one of the demo's made-up people. Each has something waiting.\n"
	case r.Demo:
		text += "The store was not empty, so it is as you left it. For a fresh demo, give a new data folder.\n"
	case r.builtin != nil:
		text += "Sign-in is by the built-in provider: anyone on this computer can be anyone. For a team, set --oidc-issuer.\n"
	case len(r.admins) == 0:
		text += "Nobody can create a project until you name someone with --admin.\n"
	}
	_, _ = io.WriteString(r.stdout, text) // the server is no worse for a closed terminal
	if r.Local {
		r.localSecret.Start()
	}
}

// stop ends a server whose context has ended, so that /readyz fails already. It serves on for the drain
// delay, and then takes no more requests and lets those under way finish.
func (r run) stop(ctx context.Context, server *http.Server) error {
	r.log.Info("stopping", "drain_delay", r.Network.DrainDelay.String())
	server.SetKeepAlivesEnabled(false) // each next request goes through the load balancer's choice
	time.Sleep(time.Duration(r.Network.DrainDelay))
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTime)
	defer cancel()
	if server.Shutdown(stopping) != nil {
		r.log.Warn("requests were cut off", "after", stopTime.String())
		return server.Close()
	}
	return nil
}
