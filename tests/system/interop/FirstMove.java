// Java's HttpClient as it comes: two players register, one rolls, and a WebSocket hears of it.
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;

public class FirstMove {
  static final HttpClient client = HttpClient.newHttpClient();
  static String url;

  public static void main(String[] arguments) throws Exception {
    url = arguments[0];
    var register = "register(input: {name: '%s'}) { token }";
    String[] tokens = {
      field("token", mutate("", register.formatted("Ada"))),
      field("token", mutate("", register.formatted("Bo"))),
    };
    var id = field("id", mutate(tokens[0], "createMatch(input: {}) { match { id } }"));
    var match = "(input: {matchId: '%s'}) { match { board { activeSeat } } }".formatted(id);
    mutate(tokens[1], "joinMatch" + match);
    var seat = Integer.parseInt(field("activeSeat", mutate(tokens[0], "startMatch" + match)));

    var roll = hearRoll(id);
    var play = "playMove(input: {matchId: '%s', move: 'roll'}) { refusal { message } }";
    System.out.println(mutate(tokens[seat], play.formatted(id)));
    System.out.println(roll.get());
    System.exit(0);
  }

  static String mutate(String token, String field) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(url))
        .header("Content-Type", "application/json")
        .header("Authorization", "Bearer " + token)
        .POST(HttpRequest.BodyPublishers.ofString(payload("mutation { " + field + " }")));
    var response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) throw new IllegalStateException(response.body());
    return response.body();
  }

  static CompletableFuture<String> hearRoll(String id) {
    var roll = new CompletableFuture<String>();
    var query = "subscription { matchEvents(matchId: '%s', after: 0) { __typename } }".formatted(id);
    var listener = new WebSocket.Listener() {
      String message = "";

      public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean isLast) {
        message += part;
        if (isLast) {
          if (message.contains("DiceRolled")) roll.complete(message);
          message = "";
        }
        socket.request(1);
        return null;
      }
    };
    var socket = client.newWebSocketBuilder()
        .subprotocols("graphql-transport-ws")
        .buildAsync(URI.create(url.replaceFirst("http", "ws")), listener)
        .join();
    socket.sendText("{\"type\":\"connection_init\"}", true).join();
    socket.sendText("{\"type\":\"subscribe\",\"id\":\"1\",\"payload\":" + payload(query) + "}", true);
    return roll;
  }

  static String payload(String query) {
    return "{\"query\":\"" + query.replace("'", "\\\"") + "\"}";
  }

  static String field(String name, String json) {
    var found = Pattern.compile("\"" + name + "\":\"?([^\",}]+)").matcher(json);
    if (!found.find()) throw new IllegalStateException(json);
    return found.group(1);
  }
}
