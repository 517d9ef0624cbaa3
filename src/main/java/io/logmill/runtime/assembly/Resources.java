package io.logmill.runtime.assembly;

import io.logmill.concurrent.MemoryBudget;
import io.logmill.concurrent.SharedThreads;
import io.logmill.config.PipelineDefinition;
import io.logmill.config.Plugins;
import io.logmill.delivery.lanes.Destination;
import io.logmill.intake.Limits;
import io.logmill.intake.RequestParser;
import io.logmill.runtime.kafka.KafkaClaims;
import io.logmill.sink.SinkResources;
import io.logmill.source.StreamSource;
import io.logmill.source.syslog.SyslogHost;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * What all pipelines of a process have in common.
 *
 * @param drainTimeout how long a pipeline that is stopped or replaced may go on delivering its spool
 * @param clock tells the time of day, by which keys and dead letters expire
 * @param onBreakdown is told of a failure that only a restart can fix
 * @param parsing limits how many requests are parsed at once
 */
public record Resources(
        Path dataFolder,
        Limits limits,
        Duration drainTimeout,
        MeterRegistry registry,
        StreamSource.Factory kafka,
        Plugins plugins,
        Clock clock,
        SyslogHost syslog,
        Consumer<Throwable> onBreakdown,
        MemoryBudget memory,
        SharedThreads threads,
        Semaphore parsing,
        KafkaClaims kafkaClaims) {

    public Resources(
            Path dataFolder,
            Limits limits,
            Duration drainTimeout,
            MeterRegistry registry,
            StreamSource.Factory kafka,
            Plugins plugins,
            Clock clock,
            SyslogHost syslog,
            Consumer<Throwable> onBreakdown) {
        this(
                dataFolder,
                limits,
                drainTimeout,
                registry,
                kafka,
                plugins,
                clock,
                syslog,
                onBreakdown,
                MemoryBudget.ofHeap(),
                SharedThreads.create(),
                RequestParser.turnsOfService(),
                new KafkaClaims());
    }

    public Path spoolsFolder() {
        return dataFolder.resolve("spools");
    }

    public SinkResources forSinks() {
        return new SinkResources(dataFolder, memory, clock);
    }

    public StreamSource startKafka(Destination destination, PipelineDefinition.Kafka topics) {
        return kafka.start(destination, topics, kafkaClaims.consumers());
    }
}
