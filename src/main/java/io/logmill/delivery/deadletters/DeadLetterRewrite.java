package io.logmill.delivery.deadletters;

import io.logmill.delivery.MeteredSink;
import io.logmill.delivery.SinkWriter;
import io.logmill.delivery.StreamGroup;
import io.logmill.pipeline.Pipeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Replaces files of one sink's dead letters with whatever a handler makes of their letters, exactly once.
 *
 * <p>Each file is a stream of one message, and many files share a commit. The files are deleted only after the commit, so an
 * interrupted rewrite can simply be run again. A rewrite claims a file's stream before it checks that the file exists. That makes
 * it safe to forget a deleted file's stream, and lets only one of two rewrites of the same file commit.
 */
final class DeadLetterRewrite {
    /** The first release gave its streams this name, and can see flat files alone. */
    static final String OF_FLAT_FILE = "replay-";

    private static final Pattern OF_DATED_FILE = Pattern.compile("letters/(.+/\\d+)/.*");
    private static final long REWRITTEN = 1;
    private static final int FILES_PER_CLAIM = 1_000;

    private final Pipeline pipeline;
    private final MeteredSink sink;
    private final Handler handler;
    private final List<DeadLetterFile> waiting = new ArrayList<>();

    interface Handler {
        /** Appends all that is to come of the file. */
        void rewrite(DeadLetterFile file, SinkWriter writer) throws IOException;

        /** Is called when every file so far is committed. */
        void committed(SinkWriter.Committed committed);
    }

    DeadLetterRewrite(Pipeline pipeline, MeteredSink sink, Handler handler) {
        this.pipeline = pipeline;
        this.sink = sink;
        this.handler = handler;
    }

    static String streamOf(DeadLetterFile file) {
        return file.hour().isEmpty()
                ? OF_FLAT_FILE + file.name().id()
                : "letters/" + file.hour() + "/" + file.name().id();
    }

    /** The subfolder of the stream's file, which is empty for a flat file. It is null if the stream is no file's. */
    static @Nullable String hourOf(String stream) {
        Matcher dated = OF_DATED_FILE.matcher(stream);
        return dated.matches() ? dated.group(1) : stream.startsWith(OF_FLAT_FILE) ? "" : null;
    }

    /** Rewrites the files, or just completes their rewrite if that was committed. Some may wait for {@link #finishWaiting}. */
    void add(List<DeadLetterFile> files) throws IOException {
        for (DeadLetterFile file : files) {
            waiting.add(file);
            if (waiting.size() == FILES_PER_CLAIM) {
                finishWaiting();
            }
        }
    }

    void finishWaiting() throws IOException {
        Map<String, DeadLetterFile> files = new LinkedHashMap<>();
        waiting.forEach(file -> files.putIfAbsent(streamOf(file), file));
        waiting.clear();
        if (files.isEmpty()) {
            return;
        }
        try (SinkWriter writer = sink.claim(StreamGroup.SERVICE, files.keySet(), () -> {})) {
            List<DeadLetterFile> done = new ArrayList<>();
            Map<String, Long> moved = new HashMap<>();
            for (Map.Entry<String, DeadLetterFile> file : files.entrySet()) {
                if (writer.position(file.getKey()) < REWRITTEN
                        && file.getValue().exists()) {
                    handler.rewrite(file.getValue(), writer);
                    moved.put(file.getKey(), REWRITTEN);
                }
                done.add(file.getValue());
                if (writer.wantsCommit()) {
                    finish(writer, moved, done);
                }
            }
            finish(writer, moved, done);
        }
    }

    private void finish(SinkWriter writer, Map<String, Long> moved, List<DeadLetterFile> done) throws IOException {
        if (!moved.isEmpty()) {
            handler.committed(sink.commit(writer, moved));
        }
        Map<ReplayedFiles, List<DeadLetterFile>> byFolder = done.stream()
                .collect(Collectors.groupingBy(file -> ReplayedFiles.in(file.folder(), pipeline, sink.sink())));
        for (Map.Entry<ReplayedFiles, List<DeadLetterFile>> files : byFolder.entrySet()) {
            List<String> streams =
                    files.getValue().stream().map(DeadLetterRewrite::streamOf).toList();
            files.getKey().add(files.getValue());
            writer.forget(streams);
            files.getKey().delete(streams);
        }
        moved.clear();
        done.clear();
    }
}
