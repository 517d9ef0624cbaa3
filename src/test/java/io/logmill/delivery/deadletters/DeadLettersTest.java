package io.logmill.delivery.deadletters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.logmill.testing.DuckDb;
import io.logmill.testing.Service;
import io.logmill.testing.Unchecked;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

class DeadLettersTest {
    private static final String STRICT = """
            parser: {type: delimited, header: true}
            invalid-text: reject
            columns:
              - word
              - {name: n, type: int32}
              - {name: t, from: meta.received}
              - {name: o, from: meta.offset}
              - {name: i, from: meta.index}
              - {name: h, from: meta.header.site}
            """;
    private static final String MENDED = STRICT.replace("int32", "int32, null-if: '-'");

    @TempDir
    Path home;

    private String twoSinks() {
        return "sinks: {all: {type: files, path: '%s', dead-letters: '%3$s'}, split: {type: files, path: '%s', dead-letters: '%3$s', partition-by: [word]}}\n"
                .formatted(home.resolve("all"), home.resolve("split"), home.resolve("bad"));
    }

    private static List<String> raw(JsonNode letters) {
        return letters.findValuesAsString("raw");
    }

    @Test
    void theListShowsARecordOnceAndCanBeFilteredAndPaged() {
        String name = Service.addPipeline(home, STRICT + twoSinks());
        String tooLong = "w".repeat(20_000);
        try (Service service = Service.start(home)) {
            service.ingest(name, "word,n\nold,-\n\"open,1");
            service.flush(name);
            service.ingest(name, "word,n\nnew,x\n" + tooLong + ",1");
            service.flush(name);

            JsonNode all = service.deadLetters(name, "");
            assertThat(raw(all)).containsExactly("new,x", tooLong.substring(0, 16_384), "old,-", "\"open,1");
            assertThat(all.get(0).get("sinks")).hasToString("[\"all\",\"split\"]");
            assertThat(all.get(1).get("sinks")).hasToString("[\"split\"]");
            assertThat(all.get(1).get("truncated").booleanValue()).isTrue();
            String received = all.get(0).get("received").stringValue();
            assertThat(raw(service.deadLetters(name, "reason=unmatched_row"))).containsExactly("\"open,1");
            assertThat(raw(service.deadLetters(name, "column=n&contains=old"))).containsExactly("old,-");
            assertThat(raw(service.deadLetters(name, "sink=all&since=" + received)))
                    .containsExactly("new,x");
            assertThat(raw(service.deadLetters(name, "until=" + received))).containsExactly("old,-", "\"open,1");
            assertThat(raw(service.deadLetters(
                            name, "limit=1&after=" + all.get(1).get("id").stringValue())))
                    .containsExactly("old,-");
            for (String wrong : List.of("reason=bad", "sink=bad", "since=bad", "after=bad", "limit=bad", "bad=1")) {
                assertThat(service.get("/api/v1/pipelines/" + name + "/dead-letters?" + wrong)
                                .expect(400)
                                .detail())
                        .contains("'bad'");
            }
        }
    }

    private static Service.Reply delete(Service service, String pipeline, String filters) {
        return service.send(
                "/api/v1/pipelines/" + pipeline + "/dead-letters?" + filters,
                "DELETE",
                HttpRequest.BodyPublishers.noBody());
    }

    @Test
    void deletionTakesTheLettersThatPassItsFiltersOffTheDisk() {
        String name = Service.addPipeline(home, STRICT + twoSinks());
        try (Service service = Service.start(home)) {
            service.ingest(
                    name, "word,n\nmüller,x\nkept,-\n" + "w".repeat(65_533) + "müller,x\n\"open,1", "X-Site", "one");
            service.flush(name);
            JsonNode kept = service.deadLetters(name, "contains=kept");
            for (String wrong : List.of(
                    "",
                    "all=false",
                    "all=",
                    "contains=",
                    "limit=1",
                    "contain=x",
                    "sink=bad",
                    "reason=bad",
                    "contains=a&contains=b")) {
                delete(service, name, wrong).expect(400);
            }

            assertThat(delete(service, name, "contains=m%C3%BCller").expect(200).body())
                    .isEqualTo("{\"sinks\":[{\"name\":\"all\",\"deleted\":2},{\"name\":\"split\",\"deleted\":2}]}");
            assertThat(DuckDb.files(home.resolve("bad"), ""))
                    .noneMatch(
                            file -> Unchecked.get(() -> Files.readString(file)).contains("ller"));
            assertThat(service.deadLetters(name, "contains=kept")).hasSize(1).isEqualTo(kept);

            delete(service, name, "reason=unmatched_row&sink=all").expect(200);
            assertThat(service.deadLetters(name, "reason=unmatched_row").at("/0/sinks"))
                    .hasToString("[\"split\"]");
            delete(service, name, "all=true").expect(200);
            assertThat(DuckDb.files(home, ".jsonl")).isEmpty();
        }
    }

    @Test
    void aReplayedLineKeepsItsIdentityAndGoesOnceToTheSinksThatLackIt() {
        String name = Service.addPipeline(home, STRICT + twoSinks());
        String tooLong = "w".repeat(300);
        try (Service service = Service.start(home)) {
            service.ingest(name, "n,word\n1,fine\n-,mended\nx,hopeless\n2," + tooLong, "Site", "web1");
            service.flush(name);
            String received = Instant.parse(
                            service.deadLetters(name, "").get(0).get("received").stringValue())
                    .toString();
            service.edit(name, MENDED + twoSinks());

            List<CompletableFuture<JsonNode>> calls = Stream.generate(() ->
                            CompletableFuture.supplyAsync(() -> service.replay(name), task -> new Thread(task).start()))
                    .limit(3)
                    .toList();
            assertThat(calls.stream()
                            .map(CompletableFuture::join)
                            .mapToInt(reply -> reply.at("/sinks/0/rows").intValue())
                            .sum())
                    .isEqualTo(1);

            assertThat(DuckDb.select("word", home.resolve("all"))).containsExactlyInAnyOrder("fine", "mended", tooLong);
            assertThat(DuckDb.select("word, n, t, o, i, h", home.resolve("split")))
                    .containsExactly("fine|1|" + received + "|0|1|web1", "mended|null|" + received + "|0|2|web1");
            JsonNode left = service.deadLetters(name, "");
            assertThat(raw(left)).containsExactly("x,hopeless", "2," + tooLong);
            assertThat(left.findValuesAsString("received")).containsOnly(received);
            assertThat(left.findValuesAsString("line")).containsExactly("4", "5");
            assertThat(DuckDb.deadLetters("raw", home.resolve("bad"))).hasSize(3);
        }
    }

    @Test
    void aRenamedSinkKeepsItsLettersAndTakesNoneOfARemovedSinks() {
        String name = Service.addPipeline(home, STRICT + twoSinks());
        String renamed = "sinks: {renamed: {type: files, path: '%s', dead-letters: '%s'}}"
                .formatted(home.resolve("all"), home.resolve("bad"));
        try (Service service = Service.start(home)) {
            service.ingest(name, "word,n\nmended,-");
            service.edit(name, MENDED + renamed);

            await().untilAsserted(() -> assertThat(
                            service.deadLetters(name, "sink=renamed").findValues("sinks"))
                    .hasToString("[[\"renamed\"]]"));
            await().until(() -> DuckDb.files(home.resolve("bad"), ".jsonl").size() == 2);
            service.replay(name);
            assertThat(DuckDb.select("word", home.resolve("all"))).containsExactly("mended");
            assertThat(DuckDb.deadLetters("sink", home.resolve("bad"))).containsExactly("split");
        }
    }

    @Test
    void theFirstReleasesLettersInATableFollowItsSinkToANewName() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/1"), home);
        Service.writePipeline(
                home,
                "kept",
                Files.readString(home.resolve("pipelines/kept.yaml"))
                        + "\nsinks: {lake: {type: files, path: '%s'}}".formatted(home.resolve("data/tables/kept")));
        try (Service service = Service.start(home)) {
            assertThat(service.deadLetters("kept", "").findValuesAsString("sink"))
                    .containsExactly("lake", "lake");
        }
    }

    @Test
    void aNewCharsetOrLimitMendsWhatItRefused() {
        String name = Service.addPipeline(home, STRICT);
        String large = "é".repeat(400_000);
        try (Service service = Service.start(home, "--logmill.limits.record-size=1KB")) {
            service.post(name + "/records", "word,n\ncafé,1".getBytes(ISO_8859_1))
                    .expect(200);
            service.ingest(name, "word,n\n" + large + ",2");
        }
        Service.writePipeline(home, name, STRICT + "charset: windows-1252");
        try (Service service = Service.start(home)) {
            service.replay(name);
            assertThat(DuckDb.select("word", service.table(name))).containsExactlyInAnyOrder("café", large);
            assertThat(service.deadLetters(name, "")).isEmpty();
        }
    }

    @Test
    void aProposalReadsLettersInTheCharsetThatAReplayWouldUse() {
        String name = Service.addPipeline(home, STRICT);
        try (Service service = Service.start(home)) {
            service.post(name + "/records", "word,n\ncafé,1".getBytes(ISO_8859_1))
                    .expect(200);
            service.flush(name);
            service.edit(name, STRICT + "charset: windows-1252");
            JsonNode proposal =
                    service.post(name + "/file/mend", "").expect(200).json();
            assertThat(proposal.at("/recovery/recovered").intValue()).isEqualTo(1);
            assertThat(proposal.at("/recovery/rows/0/0").stringValue()).isEqualTo("café");
            assertThat(proposal.get("changes")).isEmpty();
            assertThat(proposal.get("unmended")).isEmpty();
        }
    }

    @Test
    void lettersStayUntilTheirRetentionHasPassed() throws IOException {
        String name = Service.addPipeline(home, STRICT);
        try (Service service = Service.start(home)) {
            service.ingest(name, "word,n\nold,x");
            service.flush(name);
            Files.setLastModifiedTime(
                    DuckDb.files(home, ".jsonl").get(0),
                    FileTime.from(Instant.now().minus(Duration.ofDays(400))));
            service.ingest(name, "word,n\nnew,x");
        }
        try (Service service = Service.start(home)) {
            await().during(Duration.ofSeconds(1))
                    .until(() -> service.deadLetters(name, "").size() == 2);
            service.edit(name, STRICT + "dead-letter-retention: 30d");
            await().untilAsserted(
                            () -> assertThat(raw(service.deadLetters(name, ""))).containsExactly("new,x"));
        }
    }

    private static String count(Service service, String pipeline) {
        return service.get("/api/v1/pipelines/" + pipeline + "/dead-letters/count")
                .expect(200)
                .json()
                .get("sinks")
                .toString();
    }

    @Test
    void lettersLieInTheFolderOfTheirHourAndAreCountedAndReplayedWithTheFlatOnes() throws IOException {
        FileSystemUtils.copyRecursively(Path.of("src/test/resources/formats/1"), home);
        Path folder = home.resolve("data/tables/kept/_dead-letters");
        for (String time : List.of("2031-05-06T23:59:00Z", "2031-05-07T00:01:00Z")) {
            try (Service service = Service.start(home, Clock.fixed(Instant.parse(time), ZoneOffset.UTC))) {
                service.ingest("kept", "7 at " + time);
            }
        }
        assertThat(DuckDb.files(folder, ".jsonl").stream()
                        .map(file -> folder.relativize(file.getParent()).toString()))
                .containsExactly("2031-05-06/23", "2031-05-07/00", "");

        try (Service service =
                Service.start(home, Clock.fixed(Instant.parse("2031-06-01T12:00:00Z"), ZoneOffset.UTC))) {
            assertThat(count(service, "kept")).isEqualTo("[{\"name\":\"files\",\"records\":4,\"files\":3}]");
            assertThat(raw(service.deadLetters("kept", "limit=3")))
                    .containsExactly("7 at 2031-05-07T00:01:00Z", "7 at 2031-05-06T23:59:00Z", "2 two words");

            service.edit(
                    "kept",
                    Files.readString(home.resolve("pipelines/kept.yaml")).replace("\\S+", ".+"));
            assertThat(service.replay("kept").at("/sinks/0/rows").intValue()).isEqualTo(3);

            assertThat(count(service, "kept")).isEqualTo("[{\"name\":\"files\",\"records\":1,\"files\":1}]");
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("2031-06-01", "_logmill");
        }
    }

    @Test
    void aPageAndTheCountReadOnlyWhatTheyNeedOfALargeFile() throws IOException {
        String name = Service.addPipeline(home, "parser: {pattern: '(?<n>\\d+)'}");
        try (Service service = Service.start(home)) {
            for (String request : List.of("a", "b")) {
                service.ingest(
                        name,
                        IntStream.range(0, 2_500).mapToObj(n -> request + n).collect(Collectors.joining("\n")));
            }
            service.flush(name);
            List<String> paged = new ArrayList<>();
            for (JsonNode page = service.deadLetters(name, "limit=700");
                    !page.isEmpty();
                    page = service.deadLetters(
                            name,
                            "limit=700&after="
                                    + page.get(page.size() - 1).get("id").stringValue())) {
                paged.addAll(raw(page));
            }
            assertThat(paged)
                    .isEqualTo(Stream.of("b", "a")
                            .flatMap(request -> IntStream.range(0, 2_500).mapToObj(n -> request + n))
                            .toList());

            // Whatever reads the damaged lines fails.
            Path file = DuckDb.files(home, ".jsonl").get(0);
            Files.writeString(
                    file, Files.readString(file).replace("\"a7\"}", "?????").replace("\"b2499\"}", "????????"));
            assertThat(raw(service.deadLetters(name, "limit=1"))).containsExactly("b0");
            assertThat(service.deadLetters(name, "reason=match_limit")).isEmpty();
            assertThat(count(service, name)).contains("\"records\":5000");
            assertThat(service.get("/api/v1/pipelines/" + name + "/dead-letters?contains=c")
                            .status())
                    .isNotEqualTo(200);

            // The index of an edited file is not trusted.
            Files.write(file, Files.readAllLines(file).subList(8, 2_000));
            assertThat(raw(service.deadLetters(name, "limit=1"))).containsExactly("a8");
        }
    }

    @Test
    void aSelectionIsReplayedAloneAndEveryRecordIsAccountedFor() {
        String file = "parser: {pattern: '(?<n>\\d+)%s'}\ncolumns: [{name: n, type: int32}]\n";
        String name = Service.addPipeline(home, file.formatted(""));
        try (Service service = Service.start(home)) {
            service.ingest(name, "1 a\n2 b\n3 c\n4 d\n#5");
            service.flush(name);
            JsonNode groups = service.get("/api/v1/pipelines/" + name + "/dead-letters/groups")
                    .expect(200)
                    .json();
            assertThat(groups.get("reasons")).hasToString("{\"unmatched_row\":{\"files\":5}}");
            assertThat(groups.get("groups").findValuesAsString("files")).containsExactly("4", "1");
            String shape = "shape=" + groups.at("/groups/0/shape").stringValue();
            String first = "id=" + service.deadLetters(name, shape).at("/0/id").stringValue();
            service.edit(name, file.formatted(".*") + "filter: n != 3\npolicies: {unmatched-row: ignore}");

            assertThat(service.post(name + "/dead-letters/replay?" + first, "")
                            .expect(200)
                            .json()
                            .at("/sinks/0"))
                    .hasToString("{\"name\":\"files\",\"records\":1,\"rows\":1,\"remaining\":0}");
            assertThat(raw(service.deadLetters(name, shape))).containsExactly("2 b", "3 c", "4 d");
            assertThat(service.replay(name).at("/sinks/0"))
                    .hasToString("{\"name\":\"files\",\"records\":4,\"rows\":2,\"remaining\":1,\"filtered\":1}");
            assertThat(raw(service.deadLetters(name, ""))).containsExactly("#5");
            assertThat(DuckDb.select("n", service.table(name))).containsExactlyInAnyOrder("1", "2", "4");

            for (String wrong : List.of(
                    "{}",
                    "[]",
                    "{",
                    "{\"id\": []}",
                    "{\"contain\": \"5\"}",
                    "{\"contains\": null}",
                    "{\"contains\": {}}")) {
                service.post(name + "/dead-letters/jobs/delete", wrong).expect(400);
            }
        }
    }

    @Test
    void aSinkThatCannotBeReadHidesNothingOfAnother() throws IOException {
        String sinks = "sinks: {broken: {type: files, path: '%s'}, sound: {type: files, path: '%s'}}"
                .formatted(home.resolve("broken"), home.resolve("sound"));
        String name = Service.addPipeline(home, STRICT + sinks);
        try (Service service = Service.start(home)) {
            service.ingest(name, "word,n\nmended,-");
            service.flush(name);
            service.edit(name, MENDED + sinks);
            Path file = DuckDb.files(home.resolve("broken"), ".jsonl").get(0);
            Files.writeString(file, "damaged");

            Service.Reply page =
                    service.get("/api/v1/pipelines/" + name + "/dead-letters").expect(200);
            assertThat(raw(page.json())).containsExactly("mended,-");
            assertThat(page.headers().allValues("Logmill-Unread-Sinks")).containsExactly("broken");
            assertThat(service.get("/api/v1/pipelines/" + name + "/dead-letters?sink=broken")
                            .expect(503)
                            .detail())
                    .contains(file.toString());
            assertThat(service.post(name + "/dead-letters/replay", "")
                            .expect(503)
                            .detail())
                    .contains("Sink broken: Line 1", "Sink sound is done");
            assertThat(DuckDb.select("word", home.resolve("sound"))).containsExactly("mended");
        }
    }
}
