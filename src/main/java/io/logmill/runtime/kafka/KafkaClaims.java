package io.logmill.runtime.kafka;

import io.logmill.config.PipelineDefinition;
import io.logmill.row.Excerpt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps two pipelines from sharing a consumer group or a buffer topic. Each would then get only some of its own lines, or the
 * other's too.
 */
public final class KafkaClaims {
    private final Map<String, String> pipelineOfClaim = new HashMap<>();
    private final Map<String, String> pipelineOfFormerBuffer = new HashMap<>();

    /** Replaces the pipeline's claims with those of this definition, or throws {@link ConfigException}. */
    public synchronized void claim(PipelineDefinition definition) {
        PipelineDefinition.Kafka kafka = definition.kafka();
        List<String> claims = new ArrayList<>();
        if (kafka != null) {
            claims.add("consumer group " + Excerpt.quote(kafka.group()));
            Optional.ofNullable(kafka.bufferTopic()).ifPresent(topic -> claims.add(bufferClaim(topic)));
            String draining = pipelineOfFormerBuffer.get(kafka.bufferTopic());
            if (draining != null && !draining.equals(definition.name())) {
                throw definition
                        .location()
                        .error("the pipeline " + draining + " still has requests in the topic " + kafka.bufferTopic()
                                + ", which was its buffer. Give each pipeline its own.");
            }
        }
        for (String claim : claims) {
            String owner = pipelineOfClaim.getOrDefault(claim, definition.name());
            if (!owner.equals(definition.name())) {
                throw definition
                        .location()
                        .error("the pipeline " + owner + " already has the " + claim + ". Give each pipeline its own.");
            }
        }
        release(definition.name());
        claims.forEach(claim -> pipelineOfClaim.put(claim, definition.name()));
    }

    private static String bufferClaim(String topic) {
        return "buffer topic " + Excerpt.quote(topic);
    }

    /** Reserves a topic while the pipeline empties it; false if another pipeline has it. */
    synchronized boolean claimFormerBuffer(String pipeline, String topic) {
        return pipelineOfClaim.getOrDefault(bufferClaim(topic), pipeline).equals(pipeline)
                && pipelineOfFormerBuffer
                        .computeIfAbsent(topic, free -> pipeline)
                        .equals(pipeline);
    }

    synchronized void releaseFormerBuffer(String pipeline, String topic) {
        pipelineOfFormerBuffer.remove(topic, pipeline);
    }

    public synchronized void release(String pipeline) {
        pipelineOfClaim.values().removeIf(pipeline::equals);
    }

    /** How many consumers the pipelines have in their groups. */
    public synchronized int consumers() {
        return new HashSet<>(pipelineOfClaim.values()).size() + pipelineOfFormerBuffer.size();
    }
}
