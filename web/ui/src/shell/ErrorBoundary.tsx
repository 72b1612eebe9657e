import { Bug } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Notice } from "../design/containers";

/** Contains a page's rendering error, so that the header and navigation keep working. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Notice icon={Bug} tone="red" title="This page could not be rendered">
        <p role="alert">{this.state.error.message}</p>
      </Notice>
    );
  }
}
