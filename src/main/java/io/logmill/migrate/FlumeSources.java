package io.logmill.migrate;

import io.logmill.config.yaml.YamlText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates what feeds a Flume sink's channel. */
final class FlumeSources {
    private final Translation out;
    private final Set<String> topics = new LinkedHashSet<>();
    private final Set<String> groups = new LinkedHashSet<>();

    private final Set<String> topicPatterns = new LinkedHashSet<>();
    private final FlumeSyslog syslog;
    private boolean startsAtLatest;

    FlumeSources(Translation out, FlumeSyslog syslog) {
        this.out = out;
        this.syslog = syslog;
    }

    void translate(FlumeSettings agent, @Nullable String channel) {
        int sources = 0;
        for (String name : agent.running("sources")) {
            FlumeSettings source = agent.under("sources").under(name);
            if (channel == null
                    || List.of(source.find("channels").orElse(channel).split("\\s+", -1))
                            .contains(channel)) {
                translateSource(name, source);
                sources++;
            }
        }
        if (channel != null) {
            FlumeSettings settings = agent.under("channels").under(channel);
            if (sources == 0 && settings.find("type").orElse("").endsWith("KafkaChannel")) {
                topics.add(settings.find("kafka.topic").orElse("flume-channel"));
                translateKafka(settings, "parseAsFlumeEvent", true);
            } else {
                settings.find("type")
                        .ifPresent(type -> out.note("The channel " + channel + " (" + type
                                + ") is not carried over: the spool and Kafka's offsets do its job."));
            }
        }
        syslog.write(sources);
        if (!topics.isEmpty() || !topicPatterns.isEmpty()) {
            out.line("kafka:");
            if (!topics.isEmpty()) {
                out.line("  topics: " + topics.stream().map(YamlText::quote).toList());
            }
            if (!topicPatterns.isEmpty()) {
                out.text("  topic-pattern", String.join("|", topicPatterns));
            }
            if (startsAtLatest) {
                out.line("  start: latest");
            }
            out.text("  group", groups.iterator().next());
            out.note(
                    "The consumer group is Flume's, so that reading goes on where Flume stopped. First let the channel run empty, and stop the agent."
                            + (groups.size() > 1 ? " Of the groups " + groups + ", only the first is used." : ""));
        }
    }

    private void translateSource(String name, FlumeSettings source) {
        String type = source.find("type").orElse("");
        if (type.endsWith("KafkaSource")) {
            Optional<String> pattern = source.find("kafka.topics.regex");
            pattern.ifPresent(topicPatterns::add);
            source.find("kafka.topics")
                    .or(() -> source.find("topic"))
                    // In Flume the pattern overrides the list.
                    .filter(listed -> pattern.isEmpty())
                    .ifPresent(listed -> Stream.of(listed.split(",", -1))
                            .map(String::strip)
                            .filter(topic -> !topic.isEmpty())
                            .forEach(topics::add));
            translateKafka(source, "useFlumeEventFormat", false);
        } else if (type.equalsIgnoreCase("http") || type.endsWith("HTTPSource")) {
            out.note("Senders of the HTTP source " + name
                    + " post the same JSON to /api/v1/pipelines/NAME/records. The service takes"
                    + source.find("bind")
                            .map(address -> " --server.address=" + address)
                            .orElse("") + " --server.port="
                    + source.find("port").orElse("PORT"));
        } else if (!syslog.translate(name, source)) {
            out.note(
                    "The source " + name + " (" + type
                            + ") is not carried over. Send its lines over HTTP or Kafka, or use load, and change framing to lines, so that each is an event.");
            return;
        }
        source.find("interceptors")
                .ifPresent(names -> out.note("The interceptors of " + name + " are not carried over: " + names));
        // Only the keys are named, since a value may be a password.
        source.unused().stream()
                .filter(key -> !key.startsWith("interceptors."))
                .forEach(key -> out.note(source.fullName(key)
                        + (key.startsWith("kafka.consumer.")
                                ? " is the service's spring.kafka.properties."
                                        + key.substring("kafka.consumer.".length()) + "."
                                : " is not carried over.")));
    }

    private void translateKafka(FlumeSettings kafka, String avroKey, boolean avroByDefault) {
        groups.add(kafka.find("kafka.consumer.group.id")
                .or(() -> kafka.find("groupId"))
                .orElse("flume"));
        startsAtLatest |= kafka.find("kafka.consumer.auto.offset.reset")
                .filter("latest"::equalsIgnoreCase)
                .isPresent();
        kafka.find("kafka.bootstrap.servers")
                .ifPresent(servers -> out.note(
                        "The brokers are a setting of the service: --spring.kafka.bootstrap-servers=" + servers));
        if (kafka.find(avroKey).map(Boolean::parseBoolean).orElse(avroByDefault)) {
            out.note(kafka.fullName(avroKey)
                    + " is true and is not carried over: Logmill reads a message as text, not as Flume's Avro event.");
        }
    }
}
