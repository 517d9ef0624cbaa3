/** Decides which stream a Kafka partition is stored under. */
@NullMarked
package io.logmill.source.kafka.streams;

import org.jspecify.annotations.NullMarked;
