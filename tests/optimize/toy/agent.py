def act(dialog_is_open, turn):
    if turn == 0:
        return "pyautogui.click(40, 30)"
    return "DONE"
