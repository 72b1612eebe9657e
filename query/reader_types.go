package query

import (
	"ripple/internal/reader"
	"ripple/internal/store"
	"ripple/query/api"
)

// The errors of a Reader wrap one of these, so that a server can choose an HTTP status.
var (
	// ErrNotFound means that the system, revision, node or change is not in the store.
	ErrNotFound = reader.ErrNotFound
	// ErrBadRequest means that a parameter is invalid, or that the request has no result.
	ErrBadRequest = reader.ErrBadRequest
	// ErrUnavailable means that the store did not respond. The same request may succeed later.
	ErrUnavailable = store.ErrUnavailable
	// ErrMemoryLimit means that a transaction exceeded a memory limit of the database.
	ErrMemoryLimit = store.ErrMemoryLimit
	// ErrDenied, ErrForbidden, ErrOutdated and ErrNewerFormat persist until the store's operator applies the remedy in their message.
	ErrDenied      = store.ErrDenied
	ErrForbidden   = store.ErrForbidden
	ErrOutdated    = store.ErrOutdated
	ErrNewerFormat = store.ErrNewerFormat
)

// ParameterError identifies the value of Cause.WhatIf that names no construct or several. Use errors.As.
type ParameterError = api.ParameterError

// NoLimit as Paging.Limit requests the entire list.
const NoLimit = api.NoLimit

// Page is one page of a list.
type Page[T Row] = api.Page[T]

// The requests of a Reader.
//
//nolint:revive // package api documents each type
type (
	InSystem             = api.InSystem
	UnderRules           = api.UnderRules
	Paging               = api.Paging
	AtRevision           = api.AtRevision
	Between              = api.Between
	Window               = api.Window
	Folding              = api.Folding
	RevisionsRequest     = api.RevisionsRequest
	RevisionRequest      = api.RevisionRequest
	ChangesRequest       = api.ChangesRequest
	ChangeRequest        = api.ChangeRequest
	ChangeLogRequest     = api.ChangeLogRequest
	Cause                = api.Cause
	Selection            = api.Selection
	OwedRequest          = api.OwedRequest
	ReasonsRequest       = api.ReasonsRequest
	ImpactPictureRequest = api.ImpactPictureRequest
	CumulativeRequest    = api.CumulativeRequest
	NodeRequest          = api.NodeRequest
	LinksRequest         = api.LinksRequest
	TimelineRequest      = api.TimelineRequest
	HotSpotsRequest      = api.HotSpotsRequest
	Grouping             = api.Grouping
	CouplingRequest      = api.CouplingRequest
	TrendsRequest        = api.TrendsRequest
	OverviewRequest      = api.OverviewRequest
	MembersRequest       = api.MembersRequest
	SearchRequest        = api.SearchRequest
	NeighbourhoodRequest = api.NeighbourhoodRequest
	TraceRequest         = api.TraceRequest
	CyclesRequest        = api.CyclesRequest
	CypherRequest        = api.CypherRequest
)

// The results of a Reader and their table form.
//
//nolint:revive // package api documents each type
type (
	Node             = api.Node
	Place            = api.Place
	Snippet          = api.Snippet
	System           = api.System
	ModelSize        = api.ModelSize
	RevisionRef      = api.RevisionRef
	Revision         = api.Revision
	RevisionName     = api.RevisionName
	VerdictCounts    = api.VerdictCounts
	Share            = api.Share
	StepFigures      = api.StepFigures
	Judgement        = api.Judgement
	JudgedChange     = api.JudgedChange
	ChangeSource     = api.ChangeSource
	DifferenceSource = api.DifferenceSource
	PolicyLine       = api.PolicyLine
	LoggedChange     = api.LoggedChange
	ImpactSummary    = api.ImpactSummary
	RefusedScenario  = api.RefusedScenario
	OwedItem         = api.OwedItem
	Hop              = api.Hop
	OwedReason       = api.OwedReason
	RangeSummary     = api.RangeSummary
	CumulativeItem   = api.CumulativeItem
	NodeDetail       = api.NodeDetail
	NodeAbsence      = api.NodeAbsence
	TimelineEntry    = api.TimelineEntry
	HotSpot          = api.HotSpot
	Coupling         = api.Coupling
	TrendPoint       = api.TrendPoint
	SearchHit        = api.SearchHit
	Picture          = api.Picture
	PictureNode      = api.PictureNode
	PictureEdge      = api.PictureEdge
	Trace            = api.Trace
	DependencyCycle  = api.DependencyCycle
	Legend           = api.Legend
	LegendRelation   = api.LegendRelation
	LegendChange     = api.LegendChange
	CypherView       = api.CypherView
	Row              = api.Row
	Table            = api.Table
	Tabular          = api.Tabular
)
