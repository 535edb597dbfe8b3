"""The OpenTelemetry SDK, which reads its own OTEL_* variables."""

import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from uuid import uuid4

from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

_BUCKET_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)


class Recorder:
    """Its providers are not the global ones, to which a model's SDK could send prompts."""

    def __init__(self, signals: Collection[str]) -> None:
        # Each worker counts for itself, so each needs an identity of its own.
        defaults = {"service.name": "sie", "service.instance.id": str(uuid4())}
        resource = Resource.create(defaults).merge(OTELResourceDetector().detect())
        self._traces = TracerProvider(resource=resource)
        if "TRACES" in signals:
            self._traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        readers = []
        if "METRICS" in signals:
            readers.append(PeriodicExportingMetricReader(OTLPMetricExporter()))
        self._metrics = MeterProvider(readers, resource)
        self._tracer = self._traces.get_tracer("sie")
        self._histogram = cache(
            partial(
                self._metrics.get_meter("sie").create_histogram,
                unit="s",
                explicit_bucket_boundaries_advisory=_BUCKET_SECONDS,
            )
        )

    @contextmanager
    def measured(
        self, name: str, attributes: dict[str, str | int], headers: Mapping[str, str] | None
    ) -> Iterator[None]:
        started = time.perf_counter()
        with self._tracer.start_as_current_span(
            name,
            None if headers is None else TraceContextTextMapPropagator().extract(headers),
            SpanKind.INTERNAL if headers is None else SpanKind.SERVER,
            # Either would record the exception's message.
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            try:
                yield
            except Exception as fault:
                attributes["error.type"] = type(fault).__name__
                raise
            finally:
                span.set_attributes(attributes)
                if "error.type" in attributes:
                    span.set_status(StatusCode.ERROR)
                seconds = time.perf_counter() - started
                self._histogram(f"{name}.duration").record(seconds, attributes)

    def close(self) -> None:
        self._traces.shutdown()
        self._metrics.shutdown()
