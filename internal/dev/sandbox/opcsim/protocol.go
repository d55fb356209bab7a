package opcsim

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/terraformproviderpatched/terraform-provider-patched/internal/dev/sandbox/sim"
)

// The operations, as the call record names them.
const (
	Authenticate        = "Authenticate"
	CreateOrchestration = "CreateOrchestration"
	GetOrchestration    = "GetOrchestration"
	ListOrchestrations  = "ListOrchestrations"
	UpdateOrchestration = "UpdateOrchestration"
	DeleteOrchestration = "DeleteOrchestration"
	UpdateObject        = "UpdateObject"
	ListInstances       = "ListInstances"
	ListShapes          = "ListShapes"
	// GetNamed reads any of the things that a template can refer to.
	GetNamed = "GetNamed"
)

// TokenMark is a part of every cookie, for tests that look for leaks.
const TokenMark = "sandbox-opc-token"

const (
	mediaType         = "application/oracle-compute-v3+json"
	orchestrationRoot = "/platform/v1/orchestration"
	objectRoot        = "/platform/v1/object"
	instanceRoot      = "/instance"
	cookieLifetime    = 30 * time.Minute
)

type session struct {
	user    string
	expires time.Time
}

// handler serves a signed-in request about a qualified name or a container.
type handler func(request *sim.Request, name string) sim.Response

type protocol struct{ *Cloud }

func (p protocol) Route(request *sim.Request) sim.Operation {
	method, at := request.Method, request.URL.Path
	under := func(root string) bool { return strings.HasPrefix(at, root+"/Compute-") }
	container := strings.HasSuffix(at, "/")
	signedIn := func(operation string, serve handler) sim.Operation {
		return sim.Operation{Name: operation, Write: method != http.MethodGet, Serve: p.guard(serve)}
	}
	switch {
	case method == http.MethodPost && at == "/authenticate/":
		return sim.Operation{Name: Authenticate, Serve: p.authenticate}
	case method == http.MethodPost && at == orchestrationRoot+"/":
		return signedIn(CreateOrchestration, p.createOrchestration)
	case method == http.MethodGet && under(orchestrationRoot) && container:
		return signedIn(ListOrchestrations, p.listOrchestrations)
	case method == http.MethodGet && under(orchestrationRoot):
		return signedIn(GetOrchestration, p.getOrchestration)
	case method == http.MethodPut && under(orchestrationRoot):
		return signedIn(UpdateOrchestration, p.updateOrchestration)
	case method == http.MethodDelete && under(orchestrationRoot):
		return signedIn(DeleteOrchestration, p.deleteOrchestration)
	case method == http.MethodPut && under(objectRoot):
		return signedIn(UpdateObject, p.updateObject)
	case method == http.MethodGet && under(instanceRoot) && container:
		return signedIn(ListInstances, p.listInstances)
	case method == http.MethodGet && at == "/shape/":
		return signedIn(ListShapes, listShapes)
	}
	for root, kind := range collections {
		if name, found := strings.CutPrefix(at, root); found && method == http.MethodGet && qualifiedName.MatchString(name) {
			return signedIn(GetNamed, func(request *sim.Request, _ string) sim.Response { return p.getNamed(request, reference{kind, name}) })
		}
	}
	return sim.Operation{Name: method + " " + at, Serve: func(request *sim.Request) sim.Response {
		return refusal(request, http.StatusMethodNotAllowed, "the simulator does not serve %s %s", method, at)
	}}
}

func (p protocol) Refuse(request *sim.Request, _ sim.Operation, fault sim.FaultKind) sim.Response {
	request.Subject = subject(request)
	status := map[sim.FaultKind]int{
		sim.Throttled:   http.StatusTooManyRequests,
		sim.ServerError: http.StatusInternalServerError,
		sim.Denied:      http.StatusForbidden,
		sim.NotFound:    http.StatusNotFound,
		sim.Unsupported: http.StatusMethodNotAllowed,
	}[fault]
	return refusal(request, status, "%s", http.StatusText(status))
}

// target returns the qualified name or the container that a request is about.
func target(request *sim.Request) string {
	if start := strings.Index(request.URL.Path, "/Compute-"); start >= 0 {
		return request.URL.Path[start:]
	}
	var body struct{ Name string }
	_ = json.Unmarshal(request.Payload, &body) // The handler refuses a malformed body.
	return body.Name
}

func subject(request *sim.Request) string {
	if strings.HasPrefix(request.URL.Path, objectRoot) {
		return idOf(path.Dir(target(request)))
	}
	return idOf(target(request))
}

func (c *Cloud) authenticate(request *sim.Request) sim.Response {
	var credentials struct{ User, Password string }
	if err := decodeBody(request, &credentials); err != nil {
		return refusal(request, http.StatusBadRequest, "%v", err)
	}
	accounts := []string{Own, Theirs, "/Compute-" + OtherDomain + "/" + User + "/"}
	if !slices.Contains(accounts, credentials.User+"/") || credentials.Password != Password {
		return refusal(request, http.StatusUnauthorized, "Incorrect username or password")
	}
	return sim.Response{Status: http.StatusNoContent, Header: http.Header{"Set-Cookie": {c.newCookie(credentials.User)}}}
}

// newCookie has quotes and backslashes in its value, as Oracle's older ones do.
func (c *Cloud) newCookie(user string) string {
	token := fmt.Sprintf(`{"identity": "{\"realm\": \"%s\"}", "signature": "%s"}`, TokenMark, rand.Text())
	c.sessions[token] = &session{user: user, expires: time.Now().Add(cookieLifetime)}
	return fmt.Sprintf("nimbula=%s; Path=/; Max-Age=%.0f", token, cookieLifetime.Seconds())
}

// guard lets a user at any container of their own identity domain.
func (c *Cloud) guard(serve handler) func(*sim.Request) sim.Response {
	return func(request *sim.Request) sim.Response {
		request.Subject = subject(request)
		name := target(request)
		token, named := strings.CutPrefix(request.Header.Get("Cookie"), "nimbula=")
		open := c.sessions[token]
		switch {
		case !named || open == nil || time.Now().After(open.expires):
			return refusal(request, http.StatusUnauthorized, "Authorization token is invalid or has expired")
		case request.Header.Get("Accept") != mediaType:
			return refusal(request, http.StatusNotAcceptable, "Accept must be %s", mediaType)
		case name == "" && request.Method == http.MethodGet: // Oracle's own objects are public.
		case !strings.HasPrefix(name, "/Compute-"):
			return refusal(request, http.StatusBadRequest, "%q is not a three-part name", name)
		case domainOf(name) != domainOf(open.user):
			return refusal(request, http.StatusForbidden, "User %s is not permitted to access %s", open.user, name)
		}
		response := serve(request, name)
		if c.rotateCookies {
			response.Header.Set("Set-Cookie", c.newCookie(open.user))
		}
		return response
	}
}

func decodeBody(request *sim.Request, into any) error {
	if request.Header.Get("Content-Type") != mediaType {
		return fmt.Errorf("the content type must be %s", mediaType)
	}
	return json.Unmarshal(request.Payload, into)
}

func answer(status int, body any) sim.Response {
	return sim.Response{Status: status, Header: http.Header{"Content-Type": {mediaType}}, Body: mustEncode(body)}
}

func refusal(request *sim.Request, status int, format string, args ...any) sim.Response {
	return answer(status, map[string]string{"message": fmt.Sprintf(format, args...), "reference": request.ID})
}
