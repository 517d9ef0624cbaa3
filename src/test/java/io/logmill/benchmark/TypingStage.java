package io.logmill.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** From UTF-8 text to typed values, finding the lines included. */
@State(Scope.Thread)
public class TypingStage {
    @Param({"ACCESS", "SYSLOG", "DELIMITED"})
    public Workload workload;

    private Sample sample;
    private JdkParser theirs;

    @Setup
    public void prepare() throws IOException {
        sample = new Sample(workload);
        theirs = new JdkParser(workload);
        sample.assertRows(sample.lines.stream().map(theirs::parse));
    }

    @Benchmark
    public void logmill(Blackhole rows) throws IOException {
        sample.parse(rows::consume);
    }

    @Benchmark
    public void peer(Blackhole rows) {
        new BufferedReader(new InputStreamReader(new ByteArrayInputStream(sample.text), UTF_8))
                .lines()
                .map(theirs::parse)
                .forEach(rows::consume);
    }
}
