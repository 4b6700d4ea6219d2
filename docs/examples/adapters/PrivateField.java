import java.lang.reflect.Field;

/** For a course whose Game keeps its board in a private field, as Game.java here does. */
public class PrivateField {
    static void moveAI(char[][] board) throws ReflectiveOperationException {
        Game game = new Game();
        Field field = Game.class.getDeclaredField("board");
        field.setAccessible(true);
        field.set(game, board);
        game.computerTurn();
    }
}
