package web

import (
	"context"
	"time"

	"github.com/gin-gonic/gin"
	"golang.org/x/sync/semaphore"
)

// applyTimeout returns middleware that sets the request's deadline, which the stores pass to the database.
func applyTimeout(limit time.Duration) gin.HandlerFunc {
	return func(c *gin.Context) {
		ctx, cancel := context.WithTimeout(c.Request.Context(), limit)
		defer cancel()
		c.Request = c.Request.WithContext(ctx)
		c.Next()
	}
}

// limitConcurrency returns middleware that blocks a request until one of slots is free.
func limitConcurrency(slots *semaphore.Weighted) gin.HandlerFunc {
	return func(c *gin.Context) {
		if err := slots.Acquire(c.Request.Context(), 1); err != nil {
			abortWithError(c, toStatusError(c, err))
			return
		}
		defer slots.Release(1)
		c.Next()
	}
}
