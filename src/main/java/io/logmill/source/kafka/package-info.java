/** Reads Kafka topics through spring-kafka, committing only what the sinks hold. */
@NullMarked
package io.logmill.source.kafka;

import org.jspecify.annotations.NullMarked;
