package io.logmill.benchmark;

import java.io.IOException;
import java.time.OffsetDateTime;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The standard grok pattern for access logs. Logmill also finds the lines and types the values. */
@State(Scope.Thread)
public class GrokStage {
    @Param("GROK")
    public Workload workload;

    private Sample sample;
    private io.krakens.grok.api.Grok theirs;

    @Setup
    public void prepare() throws IOException {
        sample = new Sample(workload);
        io.krakens.grok.api.GrokCompiler compiler = io.krakens.grok.api.GrokCompiler.newInstance();
        compiler.registerDefaultPatterns();
        theirs = compiler.compile(Workload.GROK_PATTERN, true);
        sample.assertRows(sample.lines.stream()
                .map(theirs::capture)
                .map(captures -> workload.fields().stream()
                        .map(field -> asLogmillGivesIt(field, captures.get(field.name())))
                        .toArray()));
    }

    /** Unlike Logstash, java-grok takes the quotes off. */
    private Object asLogmillGivesIt(Workload.Field field, Object capture) {
        return switch (field.name()) {
            case "timestamp" ->
                OffsetDateTime.parse((String) capture, workload.timeFormatter()).toEpochSecond() * 1_000_000;
            case "referrer", "agent" -> "\"" + capture + "\"";
            default -> capture;
        };
    }

    @Benchmark
    public void logmill(Blackhole rows) throws IOException {
        sample.parse(rows::consume);
    }

    @Benchmark
    public void peer(Blackhole rows) {
        for (String line : sample.lines) {
            rows.consume(theirs.capture(line));
        }
    }
}
