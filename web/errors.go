package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ripple/ingest"
	"ripple/query"
)

// statusClientClosedRequest is logged when the client disconnects before the response.
const statusClientClosedRequest = 499

// toStatusError maps err to an HTTP status. A store error's details are logged, and not sent to the client.
func toStatusError(c *gin.Context, err error) huma.StatusError {
	var details []error
	if cause, ok := errors.AsType[query.ParameterError](err); ok {
		details = append(details, &huma.ErrorDetail{Message: cause.Error(), Location: fmt.Sprintf("query.%s[%d]", cause.Parameter, cause.Index)})
	}
	switch {
	case errors.Is(err, ingest.ErrTooLarge):
		return huma.NewError(http.StatusRequestEntityTooLarge, err.Error())
	case errors.Is(err, ingest.ErrForbidden):
		return huma.Error403Forbidden(err.Error())
	case errors.Is(err, ingest.ErrInvalid):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, query.ErrNotFound), errors.Is(err, ingest.ErrNotFound):
		return huma.Error404NotFound(err.Error(), details...)
	case errors.Is(err, query.ErrBadRequest):
		return huma.Error400BadRequest(err.Error(), details...)
	}
	_ = c.Error(err)
	switch {
	case errors.Is(c.Request.Context().Err(), context.Canceled):
		return huma.NewError(statusClientClosedRequest, "the request was canceled")
	case c.Request.Context().Err() != nil:
		return huma.Error504GatewayTimeout("the request timed out before its result was complete")
	}
	if sentinel := findStoreSentinel(err); sentinel != nil {
		c.Header("Retry-After", "5")
		return huma.Error503ServiceUnavailable(sentinel.Error())
	}
	return huma.Error500InternalServerError("the server failed; its log has the cause")
}

// findStoreSentinel returns the store sentinel error that err wraps, or nil.
func findStoreSentinel(err error) error {
	for _, kind := range []error{
		query.ErrUnavailable, query.ErrDenied, query.ErrForbidden, query.ErrMemoryLimit, query.ErrOutdated, query.ErrNewerFormat, ingest.ErrBusy,
	} {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return nil
}

// abortWithDetail ends a request outside Huma with the problem+json body that Huma would write.
func abortWithDetail(c *gin.Context, status int, detail string) {
	abortWithError(c, huma.NewError(status, detail))
}

func abortWithError(c *gin.Context, statusError huma.StatusError) {
	c.Header("Content-Type", "application/problem+json")
	c.AbortWithStatus(statusError.GetStatus())
	_ = json.MarshalWrite(c.Writer, statusError, jsontext.AllowInvalidUTF8(true)) // fails only if the client has disconnected
}

// redactErrorValues removes request values from validation errors, because they may contain a token.
func redactErrorValues(_ huma.Context, _ string, body any) (any, error) {
	if statusError, ok := body.(*huma.ErrorModel); ok {
		for _, detail := range statusError.Errors {
			detail.Value = nil
		}
	}
	return body, nil
}

func (s *Server) logPanic(ctx context.Context, cause any) {
	s.options.Log.ErrorContext(ctx, "panic", "cause", cause, "stack", string(debug.Stack()))
}

func (s *Server) recoverPanic(c *gin.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(c.Request.Context(), cause)
			abortWithDetail(c, http.StatusInternalServerError, "the server failed; its log has the cause")
		}
	}()
	c.Next()
}
