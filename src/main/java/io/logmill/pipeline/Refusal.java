package io.logmill.pipeline;

import io.logmill.row.Reason;
import org.jspecify.annotations.Nullable;

/** Why a record gives none of its rows. */
record Refusal(Reason reason, String message, @Nullable String column) {}
